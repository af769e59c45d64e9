// Under Node: node node.js MODELS ear PHOTO..., or node node.js MODELS ask TEXT...
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import sharp from "sharp";
import { openAdvisor } from "./ask.js";
import { openBundle } from "./bundle.js";
import { earFinder } from "./ear.js";

export const bundleIn = (folder, runtime) => openBundle((name) => readFile(join(folder, name)), runtime);

export async function readPhoto(path) {
  const upright = sharp(path).rotate().flatten({ background: "white" }).toColourspace("srgb").ensureAlpha();
  const { data, info } = await upright.raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href) {
  const [models, job, ...inputs] = process.argv.slice(2);
  if (job === "ear") {
    const find = await earFinder(await bundleIn(join(models, "ear")));
    for (const path of inputs) console.log(JSON.stringify(await find(await readPhoto(path))));
  } else {
    const { ask } = await openAdvisor(await bundleIn(join(models, "text")));
    for (const text of inputs) console.log(JSON.stringify(await ask(text)));
  }
}
