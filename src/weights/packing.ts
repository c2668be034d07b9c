import { isQuantised, type Matrix, type Shape } from "../ops/matrix.ts";

export const FLOAT_BITS = 32;

export interface MatrixLayout extends Shape {
  /** Of each element. */
  bits: number;
}

export const layoutOf = (matrix: Matrix): MatrixLayout => ({
  rows: matrix.rows,
  columns: matrix.columns,
  bits: isQuantised(matrix) ? matrix.bits : FLOAT_BITS,
});

/** A whole number of 32-bit words, so that the next matrix's floats are aligned. */
export function packedLength({ rows, columns, bits }: MatrixLayout): number {
  const grids = bits === FLOAT_BITS ? 0 : 8 * rows;
  return grids + 4 * Math.ceil((rows * columns * bits) / 32);
}

/** Floats as they are; or the rows' minima, their steps, then the codes, least significant bit first. */
export function pack(matrix: Matrix): Uint8Array {
  const bytes = new Uint8Array(packedLength(layoutOf(matrix)));
  const floats = new Float32Array(bytes.buffer);
  if (!isQuantised(matrix)) {
    floats.set(matrix.values);
    return bytes;
  }
  const { rows, bits, codes } = matrix;
  floats.set(matrix.minimum);
  floats.set(matrix.step, rows);
  let [at, pending, pendingBits] = [8 * rows, 0, 0];
  for (let index = 0; index < codes.length; index++) {
    pending |= codes[index] << pendingBits;
    pendingBits += bits;
    if (pendingBits >= 8) {
      bytes[at++] = pending;
      pending >>>= 8;
      pendingBits -= 8;
    }
  }
  if (pendingBits > 0) bytes[at] = pending;
  return bytes;
}

/** Four codes at a time, each into a byte of a word. */
function codesIn(words: Int32Array, bits: number, count: number): Uint8Array {
  const quads = new Int32Array(Math.ceil(count / 4));
  const [top, last] = [(1 << bits) - 1, words.length - 1];
  for (let quad = 0, at = 0, shift = 0; quad < quads.length; quad++) {
    // In two steps, since a shift by 32 is none at all.
    const four = (words[at] >>> shift) | ((words[Math.min(at + 1, last)] << 1) << (31 - shift));
    quads[quad] =
      (four & top) |
      (((four >> bits) & top) << 8) |
      (((four >> (2 * bits)) & top) << 16) |
      (((four >> (3 * bits)) & top) << 24);
    shift += 4 * bits;
    at += shift >> 5;
    shift &= 31;
  }
  return new Uint8Array(quads.buffer, 0, count);
}

/** The result shares no memory with `bytes`, so that the download can be freed. */
export function unpack({ rows, columns, bits }: MatrixLayout, bytes: Uint8Array): Matrix {
  const floats = (start: number, count: number) =>
    new Float32Array(bytes.buffer, bytes.byteOffset + 4 * start, count).slice();
  if (bits === FLOAT_BITS) return { rows, columns, values: floats(0, rows * columns) };

  const words = new Int32Array(bytes.buffer, bytes.byteOffset, packedLength({ rows, columns, bits }) / 4);
  const codes = codesIn(words.subarray(2 * rows), bits, rows * columns);
  return { rows, columns, bits, codes, minimum: floats(0, rows), step: floats(rows, rows) };
}
