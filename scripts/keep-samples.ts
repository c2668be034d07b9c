// Keeps what short links to the samples refer to, for today's revision of each model named, or else of every model:
// npm run keep-samples -- [MODEL…]
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { keeping, keptFile, packKept, unpackKept } from "../src/app/share/kept.ts";
import { writeLink } from "../src/app/share/link.ts";
import { ModelManifest, revisionOf } from "../src/captioner/manifest.ts";
import { installedModels } from "../src/training/models.ts";
import { readManifest } from "../src/weights/files.ts";
import { folderFiles, replaceFile } from "../src/weights/folder-node.ts";
import { sampleCaptions } from "./cached-captions.ts";

const MODELS = "public/models";
/** The tests open every link in it, so they fail if a revision's file is ever lost. */
const LINKS = "src/app/share/fixtures/short-links.json";

const named = process.argv.slice(2);
const links: { fragment: string; text: string }[] = JSON.parse(await readFile(LINKS, "utf8"));

for (const model of named.length > 0 ? named : (await installedModels([MODELS])).keys()) {
  const folder = path.join(MODELS, model);
  const revision = revisionOf(await readManifest(folderFiles(folder), ModelManifest));
  const file = path.join("public", keptFile(model, revision));
  const before = existsSync(file) ? unpackKept(await readFile(file)) : {};
  const kept = keeping(before, await sampleCaptions(folder, "any-device"));
  await replaceFile(file, packKept(kept));

  const [[photo, { beams }]] = Object.entries(kept);
  const fragment = writeLink({ model, revision, photo, words: beams[0].words.map(({ word }) => word), extras: {} });
  if (!links.some((link) => link.fragment === fragment)) links.push({ fragment, text: beams[0].text });
  await writeFile(LINKS, `${JSON.stringify(links, undefined, 2)}\n`);
  console.log(`${file}: ${Object.values(kept).flatMap(({ beams }) => beams).length} captions`);
}
