// What a search index keeps of a photo. docs/formats.md has the layout.
import { floatMatrix, type QuantisedMatrix, valuesOf } from "../../ops/matrix.ts";
import { pack, packedLength, unpack } from "../../weights/packing.ts";
import { quantise } from "../../weights/quantise.ts";
import type { Features } from "../encoders/encoder.ts";
import { JOINT_WIDTH, type JointPlan } from "./network.ts";
import { REGIONS, type Regions } from "./regions.ts";

const VERSION = 1;
const CODES_AT = 8;
/** An entry's first bytes, which hold its vector. */
export const HEAD_BYTES = CODES_AT + JOINT_WIDTH;

/** The vector is `scale` times `codes`. */
export interface PackedVector {
  scale: number;
  codes: Int8Array;
}

const layoutsOf = ({ globalWidth, localWidth, grid }: JointPlan["encoder"]) => [
  { rows: 1, columns: globalWidth, bits: 8 },
  { rows: REGIONS, columns: localWidth, bits: 4 },
  { rows: 1, columns: grid ** 2, bits: Math.log2(REGIONS) },
];

const entryLength = (encoder: JointPlan["encoder"]): number =>
  layoutsOf(encoder).reduce((sum, layout) => sum + packedLength(layout), HEAD_BYTES);

const refuse = () => new RangeError("This is not a search entry of this model. Index the photo again.");

export function packEntry(encoder: JointPlan["encoder"], vector: Float32Array, global: Float32Array, regions: Regions) {
  const [globalLayout, meansLayout, mapLayout] = layoutsOf(encoder);
  const entry = new Uint8Array(entryLength(encoder));
  const peak = Math.max(...vector.map(Math.abs)) || 1;
  const codes = Int8Array.from(vector, (value) => Math.round((127 * value) / peak));
  const head = new DataView(entry.buffer);
  head.setUint32(0, VERSION, true);
  head.setFloat32(4, 1 / (Math.hypot(...codes) || 1), true);
  entry.set(codes, CODES_AT);

  let end = HEAD_BYTES;
  for (const matrix of [
    quantise(floatMatrix(1, global.length, global), globalLayout.bits),
    quantise(regions.means, meansLayout.bits),
    { ...mapLayout, codes: regions.map, minimum: Float32Array.of(0), step: Float32Array.of(1) },
  ]) {
    const bytes = pack(matrix);
    entry.set(bytes, end);
    end += bytes.length;
  }
  return entry;
}

/** From an entry, or its head alone. */
export function vectorIn({ buffer, byteOffset, length }: Uint8Array): PackedVector {
  const head = new DataView(buffer, byteOffset, length);
  if (length < HEAD_BYTES || head.getUint32(0, true) !== VERSION) throw refuse();
  return { scale: head.getFloat32(4, true), codes: new Int8Array(buffer, byteOffset + CODES_AT, JOINT_WIDTH) };
}

/** Features for the decoder, in which each place stands as the mean of its region. */
export function sketchIn(encoder: JointPlan["encoder"], entry: Uint8Array): Features<Float32Array> {
  vectorIn(entry);
  if (entry.length !== entryLength(encoder)) throw refuse();
  let end = HEAD_BYTES;
  const [global, regions, map] = layoutsOf(encoder).map((layout) => {
    const start = end;
    end += packedLength(layout);
    // A copy, since floats must be aligned and the caller's bytes need not be.
    return unpack(layout, new Uint8Array(entry.subarray(start, end))) as QuantisedMatrix;
  });
  const { localWidth } = encoder;
  const means = valuesOf(regions);
  const local = new Float32Array(map.columns * localWidth);
  for (const [place, region] of map.codes.entries()) {
    local.set(means.subarray(region * localWidth, (region + 1) * localWidth), place * localWidth);
  }
  return { global: valuesOf(global), local };
}
