import * as tf from "@tensorflow/tfjs-core";
import { createDecoder, type Decoder, type Dropout } from "../model/decoder.ts";
import type { DecoderPlan } from "../model/decoder-weights.ts";
import type { Features } from "../model/encoders/encoder.ts";
import { constantsOf, type Weights } from "../model/weights.ts";
import { tfjsOps } from "../ops/tfjs/ops.ts";

export type Tensor = tf.Tensor2D;

/** The decoder in TensorFlow.js, for work on many photos at once. */
export interface TensorDecoder extends Decoder<Tensor> {
  weight(name: string): Tensor;
}

/** Every tensor that `work` makes is freed when it returns. */
export function withDecoder<Result>(
  plan: DecoderPlan,
  weights: Weights,
  work: (decoder: TensorDecoder) => Result,
  drop?: Dropout<Tensor>,
): Result {
  const ops = tfjsOps();
  tf.engine().startScope();
  try {
    const weight = constantsOf(ops, weights);
    return work({ ...createDecoder(ops, plan, weight, drop), weight });
  } finally {
    tf.engine().endScope();
    ops.dispose();
  }
}

export function featuresOf(features: Features<Float32Array>[], { encoder }: DecoderPlan): Features<Tensor> {
  const stacked = (part: keyof Features<unknown>, columns: number) => {
    const { length } = features[0][part];
    const values = new Float32Array(features.length * length);
    for (const [at, photo] of features.entries()) values.set(photo[part], at * length);
    return tf.tensor2d(values, [values.length / columns, columns]);
  };
  return { global: stacked("global", encoder.globalWidth), local: stacked("local", encoder.localWidth) };
}

export const tokenColumn = (tokens: number[]) => ({ of: tf.tensor2d(tokens, [tokens.length, 1]), index: 0 });
