import { spliced } from "../bytes.ts";

const [MODULE_HEADER, MEMORY_SECTION, PAGE_BYTES] = [8, 5, 1 << 16];
const HAS_MAXIMUM = 1;

/** A number in LEB128, always in three bytes. */
const threeBytes = (value: number) => [(value & 127) | 128, ((value >> 7) & 127) | 128, value >> 14];

/** A copy of a module whose one memory cannot grow past `bytes`. Only a module itself can say so. */
export function withMemoryLimit(wasm: Uint8Array, bytes: number): Uint8Array<ArrayBuffer> {
  let at = MODULE_HEADER;
  const number = (): number => {
    const byte = wasm[at++];
    return byte & 128 ? (byte & 127) + 128 * number() : byte;
  };
  while (at < wasm.length) {
    const [start, section, length] = [at, number(), number()];
    const end = at + length;
    if (section === MEMORY_SECTION) {
      const [count, _flags, least] = [number(), number(), number()];
      const body = [count, HAS_MAXIMUM, ...threeBytes(least), ...threeBytes(Math.floor(bytes / PAGE_BYTES))];
      return spliced(wasm, { start, end }, Uint8Array.of(section, body.length, ...body));
    }
    at = end;
  }
  throw new RangeError("the module has no memory of its own");
}
