import { type DecoderPlan, decoderWeights } from "../model/decoder-weights.ts";
import type { Encoder } from "../model/encoders/encoder.ts";
import { ENCODERS } from "../model/encoders/index.ts";
import { encoding } from "../model/encoding.ts";
import { matrixOf, type Weights } from "../model/weights.ts";
import { record } from "../ops/record.ts";
import { ModelError } from "../weights/files.ts";
import type { ModelManifest } from "./manifest.ts";

// Kernels trust their shapes, and would make a fluent caption from matrices that do not fit. These need shapes alone.

function checkFit(file: string, check: () => void): void {
  try {
    check();
  } catch (cause) {
    throw new ModelError(`${file} does not fit the network. ${(cause as Error).message}`, { cause });
  }
}

export function encoderOf({ encoder: { name }, doubt }: ModelManifest, file: string): Encoder {
  const encoder = ENCODERS.find((known) => known.name === name);
  if (!encoder) throw new ModelError(`${file} needs the encoder "${name}", which this release lacks. Update Trigate.`);
  checkFit(file, () => {
    const count = doubt?.unreadable?.weights.length ?? encoder.globalWidth;
    if (count !== encoder.globalWidth)
      throw new RangeError(`Its doubt has ${count} weights, not ${encoder.globalWidth}.`);
  });
  return encoder;
}

export const checkDecoder = (plan: DecoderPlan, weights: Weights, file: string): void =>
  checkFit(file, () => decoderWeights(plan, (name, shape) => matrixOf(weights, name, shape)));

export const checkEncoder = (encoder: Encoder, weights: Weights, file: string): void =>
  checkFit(file, () => {
    const { global, local } = record(encoding(encoder, weights)).stages[0].outputs;
    const given = [global, local].map(({ rows, columns }) => `${rows}×${columns}`).join(" and ");
    const needed = `1×${encoder.globalWidth} and ${encoder.grid ** 2}×${encoder.localWidth}`;
    if (given !== needed) throw new RangeError(`Its features would be ${given}, not ${needed}.`);
  });
