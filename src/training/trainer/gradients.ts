import * as tf from "@tensorflow/tfjs-core";
import { topOf } from "../../model/decoder.ts";
import type { DecoderPlan } from "../../model/decoder-weights.ts";
import type { Features } from "../../model/encoders/encoder.ts";
import { END, START } from "../../model/vocabulary.ts";
import type { Weights } from "../../model/weights.ts";
import { gatherRows } from "../../ops/tfjs/gather.ts";
import type { Example } from "../feature-cache.ts";
import { featuresOf, type Tensor, type TensorDecoder, tokenColumn, withDecoder } from "../tensor-decoder.ts";
import { dropoutWith, dropPlaces } from "./dropout.ts";
import type { Random } from "./random.ts";

/** Only g·V·v matters to the words, so without a pull on its mean the gate shrinks towards 0 and shows nothing. */
const MEAN_GATE = 0.5;

/** Sentences to make more likely, or, with a negative weight, less. Each photo has an equal run of them. */
export interface Batch {
  examples: Example[];
  sentences: number[][];
  sentenceWeights: number[];
  labelSmoothing: number;
  dropout: number;
  placeDropout: number;
}

/** The weighted sum of the targets' negative log-probabilities. Smoothing acts on the gradient alone. */
function crossEntropy(logits: Tensor, targets: number[], weights: number[], smoothing: number): tf.Scalar {
  const [count, tokens] = logits.shape;
  const differentiable = tf.customGrad((input, save) => {
    const probabilities = tf.softmax(input as Tensor);
    (save as tf.GradSaveFunc)([probabilities]);
    const places = tf.tensor1d(
      targets.map((target, row) => row * tokens + target),
      "int32",
    );
    const logs = tf.log(tf.maximum(tf.gather(tf.reshape(probabilities, [-1]), places), 1e-30));
    return {
      value: tf.neg(tf.sum(tf.mul(logs, weights))),
      gradFunc: (dy: tf.Tensor, [saved]: tf.Tensor[]) => {
        const wanted = new Float32Array(count * tokens).fill(smoothing / tokens);
        for (const [row, target] of targets.entries()) wanted[row * tokens + target] += 1 - smoothing;
        return tf.mul(
          tf.sub(saved, tf.tensor2d(wanted, [count, tokens])),
          tf.mul(dy, tf.tensor2d(weights, [count, 1])),
        );
      },
    };
  });
  return differentiable(logits) as tf.Scalar;
}

/** Eq. 22, a word, with each step given the true word before it. */
function lossOf(decoder: TensorDecoder, plan: DecoderPlan, features: Features<Tensor>, batch: Batch): tf.Scalar {
  const { sentences, sentenceWeights, labelSmoothing } = batch;
  const length = Math.max(...sentences.map((sentence) => sentence.length));
  const slots = Array.from({ length }, (_, position) =>
    sentences.map((sentence, row) => ({
      input: position === 0 ? START : (sentence[position - 1] ?? END),
      target: sentence.at(position),
      weight: sentenceWeights[row],
    })),
  ).flat();
  const words = tf.split<Tensor>(decoder.embed(tokenColumn(slots.map(({ input }) => input))), length);

  const sight = decoder.see(features);
  let state = decoder.initialState(sight, sentences.length);
  const steps = words.map((word, position) => {
    const step = decoder.advance(sight, state, word, position);
    state = step.state;
    return step;
  });

  const real = slots.flatMap(({ target, weight }, slot) => (target === undefined ? [] : [{ slot, target, weight }]));
  const realSlots = tf.tensor1d(
    real.map(({ slot }) => slot),
    "int32",
  );
  const unpadded = (perStep: Tensor[]) => gatherRows(tf.concat(perStep), realSlots);
  const loss = crossEntropy(
    decoder.logits(unpadded(steps.map((step) => topOf(step.state)))),
    real.map(({ target }) => target),
    real.map(({ weight }) => weight / real.length),
    labelSmoothing,
  );
  if (plan.settings.global !== "gated") return loss;
  const meanGate = tf.mean(unpadded(steps.flatMap(({ gate }) => gate ?? [])));
  return tf.add(loss, tf.squaredDifference(meanGate, MEAN_GATE));
}

/** Backpropagation through time. */
export function gradientsOf(plan: DecoderPlan, weights: Weights, batch: Batch, random: Random) {
  const names = [...weights.keys()];
  const work = (decoder: TensorDecoder) => {
    const features = featuresOf(dropPlaces(batch.examples, batch.placeDropout, plan, random), plan);
    const differentiate = tf.valueAndGrads(() => lossOf(decoder, plan, features, batch));
    const { value, grads } = differentiate(names.map((name) => decoder.weight(name)));
    return {
      loss: value.dataSync()[0],
      gradients: new Map(names.map((name, at) => [name, grads[at].dataSync<"float32">()])),
    };
  };
  return withDecoder(plan, weights, work, dropoutWith(batch.dropout, random));
}
