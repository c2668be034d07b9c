import * as z from "zod/mini";
import type { Checkpoint } from "../../model/encoders/encoder.ts";
import { ModelError } from "../../weights/files.ts";

/** The format allows a hundred times this, for networks with far more tensors than any encoder. */
const MAX_HEADER_BYTES = 2 ** 20;
const LENGTH_BYTES = 8;

const size = z.int().check(z.minimum(0));
const Entry = z.object({ dtype: z.string(), shape: z.array(size), data_offsets: z.tuple([size, size]) });

function entriesIn(header: Uint8Array) {
  const { __metadata__, ...tensors } = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(header));
  return new Map(Object.entries(tensors).map(([name, entry]) => [name, z.parse(Entry, entry)]));
}

/** The tensors of a safetensors file: the length of a JSON header in eight bytes, that header, then the data. */
export function readSafetensors(bytes: Buffer, file: string): Checkpoint {
  const refuse = (reason: string, cause?: unknown) => new ModelError(`${file} ${reason}.`, { cause });
  if (bytes[LENGTH_BYTES] !== "{".charCodeAt(0)) throw refuse("is not a safetensors file");
  const headerLength = Number(bytes.readBigUInt64LE());
  if (headerLength > MAX_HEADER_BYTES) throw refuse("is not a safetensors file with a header of at most 1 MiB");
  if (LENGTH_BYTES + headerLength > bytes.length) throw refuse("is cut short in its header");
  let entries: ReturnType<typeof entriesIn>;
  try {
    entries = entriesIn(bytes.subarray(LENGTH_BYTES, LENGTH_BYTES + headerLength));
  } catch (cause) {
    throw refuse("is not a safetensors file", cause);
  }

  // The format has the tensors fill the data exactly, so an altered offset cannot pass for another tensor's bytes.
  const data = bytes.subarray(LENGTH_BYTES + headerLength);
  const inOrder = [...entries].sort(([, { data_offsets: a }], [, { data_offsets: b }]) => a[0] - b[0] || a[1] - b[1]);
  let filled = 0;
  for (const [name, { data_offsets }] of inOrder) {
    const [begin, end] = data_offsets;
    if (begin !== filled || end < begin) throw refuse(`is damaged: "${name}" does not follow the tensor before it`);
    if (end > data.length) throw refuse(`is cut short in "${name}"`);
    filled = end;
  }
  if (filled < data.length) throw refuse("is damaged: it goes on after its last tensor");

  return (name) => {
    const entry = entries.get(name);
    if (!entry) throw refuse(`has no tensor "${name}", so it holds another network`);
    const { dtype, shape, data_offsets } = entry;
    if (dtype !== "F32") throw refuse(`holds "${name}" as ${dtype}; only F32 can be converted`);
    const stored = data.subarray(...data_offsets);
    if (stored.length !== shape.reduce((length, side) => length * side, 4)) {
      throw refuse(`is damaged: the shape of "${name}" does not match its size`);
    }
    // A copy, since the data need not be aligned.
    const values = new Float32Array(new Uint8Array(stored).buffer);
    if ([Number.NaN, Infinity, -Infinity].some((bad) => values.includes(bad))) {
      throw refuse(`is damaged: "${name}" holds a value that is not a finite number`);
    }
    return { shape, values };
  };
}
