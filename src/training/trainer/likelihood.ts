import { batchesOf, type Lesson } from "./batches.ts";
import type { Phase } from "./phase.ts";
import { randomFor } from "./random.ts";

const LABEL_SMOOTHING = 0.1;
const DEFAULT_EPOCHS = 6;
const MAX_REPORTS = 12;

interface Schedule {
  epochs?: number;
  /** Without `epochs`, a small data set gets as many as it takes to make this many steps. */
  leastSteps: number;
  dropout: number;
  placeDropout: number;
  seed: number;
}

/** Makes people's captions more likely: Eq. 22. */
export function likelihoodSteps(
  lessons: Lesson[],
  { epochs, leastSteps, dropout, placeDropout, seed }: Schedule,
): Pick<Phase, "steps" | "stepsPerReport" | "batchAt"> {
  const epochOf = (index: number) => ({ index, batches: batchesOf(lessons, randomFor(seed, "epoch", index)) });
  let epoch = epochOf(0);
  const perEpoch = epoch.batches.length;
  const count = epochs ?? Math.max(DEFAULT_EPOCHS, Math.ceil(leastSteps / perEpoch));
  return {
    steps: count * perEpoch,
    stepsPerReport: perEpoch * Math.ceil(count / MAX_REPORTS),
    async batchAt(step) {
      const index = Math.floor(step / perEpoch);
      if (index !== epoch.index) epoch = epochOf(index);
      const batch = epoch.batches[step % perEpoch];
      const sentences = batch.flatMap((lesson) => lesson.sentences);
      return {
        examples: batch.map(({ example }) => example),
        sentences,
        sentenceWeights: sentences.map(() => 1),
        labelSmoothing: LABEL_SMOOTHING,
        dropout,
        placeDropout,
      };
    },
  };
}
