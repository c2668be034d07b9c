import { afterAll, expect, test, vi } from "vitest";
import { THREE_G, toy } from "../../model/testing/toy.ts";
import { END, RESERVED_WORDS } from "../../model/vocabulary.ts";
import { wasmBackend } from "../../ops/wasm/backend.ts";
import { startTensorFlow } from "../tensorflow.ts";
import { recordingReporter, sandbox } from "../testing/sandbox.ts";
import { initialWeights } from "./initial-weights.ts";
import { runPhase } from "./phase.ts";
import { randomFor } from "./random.ts";
import { selfCriticalSteps } from "./self-critical.ts";

const scratch = sandbox();

const backend = await wasmBackend({ threads: 1 });
afterAll(() => backend.dispose());

const { plan, photo } = toy({ ...THREE_G, hidden: 16, layers: 1, feedback: false, attention: "none" }, 0, 5);
const vocabulary = [...RESERVED_WORDS, "dogs", "cats"];
const examples = ["Dogs.", "Cats."].flatMap((caption) => {
  const features = photo();
  return Array(4).fill({ captions: [caption], features: () => features });
});
const steps = selfCriticalSteps({ plan, vocabulary }, examples, { steps: 40, placeDropout: 0 }, backend);
const initial = initialWeights(plan, 1);

/** For each photo of a batch, its five beams and then its reference. */
const byPhoto = ({ examples, sentences, sentenceWeights }) =>
  examples.map(({ captions }, at) => ({
    right: [vocabulary.indexOf(captions[0].toLowerCase().slice(0, -1)), END],
    sentences: sentences.slice(6 * at, 6 * at + 6),
    weights: sentenceWeights.slice(6 * at, 6 * at + 6),
  }));

test("a photo's beams gain what the others lose, and its reference always gains", async () => {
  for (const { right, sentences, weights } of byPhoto(await steps.batchAt(0, initial, randomFor(0)))) {
    expect(weights.slice(0, 5).reduce((sum, weight) => sum + weight)).toBeCloseTo(0);
    expect(sentences[weights.indexOf(Math.max(...weights))]).toEqual(right);
    expect(sentences[5]).toEqual(right);
    expect(weights[5]).toBeGreaterThan(0);
  }
});

test("reward alone teaches a random model each photo's caption", async () => {
  vi.stubEnv("TRIGATE_CACHE", scratch());
  const reporter = recordingReporter();
  await startTensorFlow(reporter);
  const rightShare = async (weights) => {
    const photos = byPhoto(await steps.batchAt(0, weights, randomFor(0)));
    return photos.filter(({ right, sentences }) => `${sentences[0]}` === `${right}`).length / photos.length;
  };
  async function batchAt(...position) {
    const batch = await steps.batchAt(...position);
    return { ...batch, sentenceWeights: batch.sentenceWeights.map((weight, row) => (row % 6 === 5 ? 0 : weight)) };
  }
  const phase = { title: "Test", key: "test", seed: 1, optimiser: "adamw", learningRate: 0.03, ...steps, batchAt };
  expect(await rightShare(initial)).toBeLessThan(1);
  expect(await rightShare(await runPhase(phase, plan, initial, async () => "", reporter))).toBe(1);
});
