// Release 0.1.0 wrote these fixtures, and gave the numbers below. Never write them again: users have files like them.
import "@tensorflow/tfjs-backend-cpu";
import { cp, readdir } from "node:fs/promises";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { storedIndex } from "../album/search/stored-node.ts";
import { EncoderManifest, encoderFolder, languageOf } from "../captioner/manifest.ts";
import { loadModel, planOf } from "../captioner/model.ts";
import { createJoint } from "../captioner/search.ts";
import { createWriter } from "../captioner/writer.ts";
import { sketchIn, vectorIn } from "../model/joint/entry.ts";
import { filled, valuesOf } from "../ops/matrix.ts";
import { tfjsBackend } from "../ops/tfjs/backend.ts";
import { readManifest } from "../weights/files.ts";
import { folderFiles } from "../weights/folder-node.ts";
import { loadWeights } from "../weights/shards.ts";
import { sandbox } from "./testing/sandbox.ts";
import { loadCheckpoint, saveCheckpoint } from "./trainer/checkpoint.ts";

const scratch = sandbox();
const fixture = (name) => path.join(import.meta.dirname, "fixtures/version-1", name);

const waves = (length) => Float32Array.from({ length }, (_, at) => Math.sin(at));
const features = { global: waves(384), local: waves(196 * 384) };
const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

async function openModel() {
  const model = await loadModel(folderFiles(fixture("model")), (encoder) =>
    folderFiles(`public/models/${encoderFolder(encoder)}`),
  );
  const [backend, plan, { vocabulary, doubt }] = [tfjsBackend(), planOf(model.manifest), model.manifest];
  const writer = await createWriter(backend, plan, model.decoderWeights, vocabulary, doubt);
  const joint = await createJoint(backend, plan, await model.loadSearchWeights(), vocabulary, writer.read);
  return { ...model, writer, joint };
}

test("a version 1 model computes what it did", async () => {
  const { manifest, writer, joint } = await openModel();
  expect(languageOf(manifest)).toBe("en-GB");
  const { words } = await writer.read(features, "a dog runs café");
  expect(words).toMatchObject(
    [
      ["a", 0.08813, 0.91345],
      ["dog", 0.12772, 0.79738],
      ["runs", 0.17207, 0.80812],
      ["café", 0.12635, 0.80984],
    ].map(([word, probability, gate]) => ({
      word,
      probability: expect.closeTo(probability, 4),
      gate: expect.closeTo(gate, 4),
    })),
  );
  expect((await writer.write(features)).unsure).toBe("unreadable");
  expect(dot((await joint.embed(features)).vector, (await joint.embed("a dog")).vector)).toBeCloseTo(0.03915, 4);
});

test("a version 1 search index still finds its photo", async () => {
  const { encoder, joint } = await openModel();
  const index = storedIndex(fixture("search-index"), encoder);
  const [[name, { stamp, hash, head }], ...others] = await index.readList();
  expect([name, stamp, others]).toEqual(["beach/dog.jpg", "1 2 3", []]);
  const { scale, codes } = vectorIn(head);
  expect(scale * dot((await joint.embed(features)).vector, codes)).toBeCloseTo(1, 3);
  const sketch = sketchIn(encoder, await index.readEntry(hash));
  for (const part of ["global", "local"]) {
    expect(dot(sketch[part], features[part]) / dot(features[part], features[part])).toBeCloseTo(1, 1);
  }
});

test("a version 1 encoder keeps its folder and its values", async () => {
  const files = folderFiles(fixture("encoder"));
  const { encoder, weights } = await readManifest(files, EncoderManifest);
  expect(encoderFolder(encoder)).toBe("encoders/dinov2-small-ae1e99fc");
  const loaded = Array.from(await loadWeights(weights, files), ([name, matrix]) => [name, [...valuesOf(matrix)]]);
  expect(loaded).toEqual([
    ["a.weight", [-2, -1.5, 29.5, 1.5, 2, 3]],
    ["a.bias", [0.125, -3]],
  ]);
});

test("a version 1 checkpoint carries on at its step", async () => {
  vi.stubEnv("TRIGATE_CACHE", scratch());
  const initial = new Map([["embedding", filled(1, 2, 0)]]);
  // Only to learn where this release keeps it.
  await saveCheckpoint("run", await loadCheckpoint("run", initial));
  const [folder] = await readdir(scratch("checkpoints"));
  await cp(fixture("checkpoint"), scratch("checkpoints", folder), { recursive: true });

  const { step, parameters } = await loadCheckpoint("run", initial);
  const { weight, mean, square } = parameters.get("embedding");
  expect([step, ...weight.values, ...mean.values, ...square.values]).toEqual([12, 1, 2, 3, 4, 5, 6]);
});
