import { cubic } from "../model/cubic.ts";
import type { Picture } from "./picture.ts";

/** For each target pixel, the first source pixel and the weights from there on. Shrinking widens the kernel. */
function taps(sourceLength: number, targetLength: number) {
  const scale = sourceLength / targetLength;
  const spread = Math.max(scale, 1);
  return Array.from({ length: targetLength }, (_, target) => {
    const centre = (target + 0.5) * scale;
    const first = Math.max(Math.trunc(centre - 2 * spread + 0.5), 0);
    const end = Math.min(Math.trunc(centre + 2 * spread + 0.5), sourceLength);
    const weights: number[] = [];
    let total = 0;
    for (let source = first; source < end; source++) {
      weights.push(cubic((source + 0.5 - centre) / spread, -0.5));
      total += weights[source - first];
    }
    for (let tap = 0; tap < weights.length; tap++) weights[tap] /= total;
    return { first, weights };
  });
}

type Taps = ReturnType<typeof taps>;

/** Apart from its caller, since an engine swaps in optimised code soonest for a function that is called often. */
function resampleRow(row: Uint8Array, stride: number, columns: Taps, turned: Uint8ClampedArray, y: number): void {
  const columnLength = turned.length / columns.length;
  for (let x = 0, target = 3 * y; x < columns.length; x++, target += columnLength) {
    const { first, weights } = columns[x];
    let red = 0;
    let green = 0;
    let blue = 0;
    for (let tap = 0, at = first * stride; tap < weights.length; tap++, at += stride) {
      const weight = weights[tap];
      red += weight * row[at];
      green += weight * row[at + 1];
      blue += weight * row[at + 2];
    }
    turned[target] = red;
    turned[target + 1] = green;
    turned[target + 2] = blue;
  }
}

/** Resamples each row and writes it as a column, so that two passes make a picture. */
function resampleAndTranspose({ width, height, data }: Picture, size: number): Picture {
  const turned = new Uint8ClampedArray(size * height * 3);
  const stride = data.length / (width * height);
  const columns = taps(width, size);
  // One kind of array, whatever the picture's, keeps that code optimised.
  const row = new Uint8Array(width * stride);
  for (let y = 0; y < height; y++) {
    row.set(data.subarray(y * row.length, (y + 1) * row.length));
    resampleRow(row, stride, columns, turned, y);
  }
  return { width: height, height: size, data: turned };
}

/**
 * Pillow's antialiased bicubic filter. The page, the command and the trainer all use it, so a model sees the pixels that
 * it was trained on.
 */
export const resized = (picture: Picture, width: number, height: number): Picture =>
  resampleAndTranspose(resampleAndTranspose(picture, width), height);

/** The whole frame squashed to a square, as red, green and blue from 0 to 255. */
export function resample(picture: Picture, size: number): Float32Array {
  return new Float32Array(resized(picture, size, size).data);
}
