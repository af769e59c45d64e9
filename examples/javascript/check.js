// Test the examples against the bundles' reference outputs: node check.js MODELS [onnx-float16]
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { openAdvisor } from "./ask.js";
import { earFinder } from "./ear.js";
import { bundleIn, readPhoto } from "./node.js";

// The greatest difference of a score. Near-ties may change places, so what a list lacks scores as its last.
function gap(wanted, given) {
  const score = (scores, key) => scores[key] ?? Object.values(scores).at(-1) ?? 0;
  return Math.max(0, ...Object.keys({ ...wanted, ...given }).map((key) => Math.abs(score(wanted, key) - score(given, key))));
}

async function ear(bundle, folder) {
  const [find, { answers, tolerance }] = [await earFinder(bundle), await bundle.data("reference.json")];
  for (const { photo, side, length, points } of answers) {
    const found = await find(await readPhoto(join(folder, photo)));
    assert.equal(found.side, side, photo);
    for (const [id, [x, y]] of Object.entries(points)) {
      assert.ok(Math.hypot(found.points[id][0] - x, found.points[id][1] - y) <= tolerance.ear_lengths * length, id);
    }
  }
}

async function text(bundle) {
  const [{ ask, reader }, { tokens, answers, tolerance }] = [await openAdvisor(bundle), await bundle.data("reference.json")];
  for (const each of tokens) {
    assert.equal(reader.normalise(each.text), each.normalised);
    assert.deepEqual(reader.encode(each.normalised).flat(), each.ids);
  }
  for (const each of answers) {
    const answer = await ask(each.text, each.audience, each.pregnant);
    for (const key of ["red_flags", "notices", "withheld"]) assert.deepEqual(new Set(answer[key]), new Set(each[key]), each.text);
    for (const key of ["meridians", "points", "ear_points"]) assert.ok(gap(each[key], answer[key]) <= tolerance.score, each.text);
  }
}

const [models, runtime] = process.argv.slice(2);
const checks = [ear, text].filter(({ name }) => existsSync(join(models, name)));
assert.ok(checks.length, `${models} holds no bundle`);
for (const check of checks) {
  const folder = join(models, check.name);
  await check(await bundleIn(folder, runtime), folder);
  console.log(`${check.name}: the examples give the reference answers`);
}
