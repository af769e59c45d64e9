// Test the examples against the bundles' reference outputs: node check.js MODELS [onnx-float16]
import assert from "node:assert/strict";
import { join } from "node:path";
import { openAdvisor } from "./ask.js";
import { earFinder } from "./ear.js";
import { bundleIn, readPhoto } from "./node.js";

// The greatest difference of a score. Near-ties may change places, so what a list lacks scores as its last.
function gap(wanted, given) {
  const score = (scores, key) => scores[key] ?? Object.values(scores).at(-1) ?? 0;
  return Math.max(0, ...Object.keys({ ...wanted, ...given }).map((key) => Math.abs(score(wanted, key) - score(given, key))));
}

const [models, runtime] = process.argv.slice(2);
const [ear, text] = await Promise.all(["ear", "text"].map((name) => bundleIn(join(models, name), runtime)));

const [find, photos] = [await earFinder(ear), await ear.data("reference.json")];
for (const { photo, side, length, points } of photos.answers) {
  const found = await find(await readPhoto(join(models, "ear", photo)));
  assert.equal(found.side, side, photo);
  for (const [id, [x, y]] of Object.entries(points)) {
    assert.ok(Math.hypot(found.points[id][0] - x, found.points[id][1] - y) <= photos.tolerance.ear_lengths * length, id);
  }
}

const [{ ask, reader }, texts] = [await openAdvisor(text), await text.data("reference.json")];
for (const each of texts.tokens) {
  assert.equal(reader.normalise(each.text), each.normalised);
  assert.deepEqual(reader.encode(each.normalised).flat(), each.ids);
}
for (const each of texts.answers) {
  const answer = await ask(each.text, each.audience, each.pregnant);
  for (const key of ["red_flags", "notices", "withheld"]) assert.deepEqual(new Set(answer[key]), new Set(each[key]), each.text);
  for (const key of ["meridians", "points", "ear_points"]) assert.ok(gap(each[key], answer[key]) <= texts.tolerance.score, each.text);
}
console.log(`${photos.answers.length} photos and ${texts.answers.length} complaints give the reference answers`);
