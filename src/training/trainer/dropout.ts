import * as tf from "@tensorflow/tfjs-core";
import type { Dropout, DropoutSite } from "../../model/decoder.ts";
import type { DecoderPlan } from "../../model/decoder-weights.ts";
import type { Features } from "../../model/encoders/encoder.ts";
import type { Example } from "../feature-cache.ts";
import type { Tensor } from "../tensor-decoder.ts";
import { type Random, randomFor, shuffled } from "./random.ts";

/** Each site's share of the dropout rate. */
const SHARES: Record<DropoutSite, number> = { output: 1, word: 0.6, between: 0.4, features: 1 / 3 };
const STARTS = 2 ** 20;

const runs = new Map<number, Float32Array>();

/** A longer run begins with the shorter one, so a resumed training sees the same factors. */
function runOfFactors(dropped: number, length: number): Float32Array {
  const known = runs.get(dropped);
  if (known && known.length >= length) return known;
  const random = randomFor("dropout", dropped);
  const run = new Float32Array(length).map(() => (random.quick() < dropped ? 0 : 1 / (1 - dropped)));
  runs.set(dropped, run);
  return run;
}

/** Drawing a number for every value would take a tenth of a step, so a mask is a random stretch of one long run. */
export function dropoutWith(rate: number, random: Random): Dropout<Tensor> {
  return (x, site) => {
    const dropped = rate * SHARES[site];
    if (dropped === 0) return x;
    const start = Math.floor(STARTS * random.quick());
    return tf.mul(x, tf.tensor2d(runOfFactors(dropped, STARTS + x.size).subarray(start, start + x.size), x.shape));
  };
}

/**
 * Each photo's features, less a random share of its places. Additive attention has no weight for any one place, and
 * most of a step goes into it, so this saves time and varies the photos.
 */
export function dropPlaces(
  examples: Example[],
  share: number,
  { encoder: { grid, localWidth } }: DecoderPlan,
  random: Random,
): Features<Float32Array>[] {
  if (share === 0) return examples.map((example) => example.features());
  const places = Array.from({ length: grid ** 2 }, (_, place) => place);
  const room = new Float32Array(places.length * localWidth);
  return examples.map((example) => {
    const { global, local } = example.features(room);
    const kept = shuffled(places, random).slice(Math.floor(share * places.length));
    const some = new Float32Array(kept.length * localWidth);
    for (const [at, place] of kept.entries()) {
      some.set(local.subarray(place * localWidth, (place + 1) * localWidth), at * localWidth);
    }
    return { global, local: some };
  });
}
