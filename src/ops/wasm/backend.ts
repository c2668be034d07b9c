import { availableCores } from "#start-thread";
import type { Backend } from "../backend.ts";
import { MAX_THREADS } from "./layout.ts";
import { type Machine, startMachine } from "./machine.ts";
import { compile } from "./program.ts";

/** Each is a wish. The backend says what it got. */
interface WasmOptions {
  /** By default one for each core, up to 8. A page that is not isolated gets one. */
  threads?: number;
  /** By default relaxed SIMD is used where the engine has it. */
  relaxed?: boolean;
  /** With relaxed SIMD, sums products of bytes in 16 bits first: by default, where that is faster. No result changes. */
  shortSums?: boolean;
}

/** A photo has too little work for more. */
const MOST_USEFUL_THREADS = 8;

/** Runs networks as WebAssembly SIMD kernels. A run keeps the calling thread busy until it ends. */
export async function wasmBackend(options: WasmOptions = {}): Promise<Backend & Required<WasmOptions>> {
  const { threads = Math.min(availableCores(), MOST_USEFUL_THREADS), relaxed = true, shortSums } = options;
  if (!Number.isInteger(threads) || threads < 1 || threads > MAX_THREADS) {
    throw new RangeError(`The number of threads must be a whole number from 1 to ${MAX_THREADS}.`);
  }
  // Node has no such flag, and can always share memory.
  const mayShare = globalThis.crossOriginIsolated !== false;
  // A memory never shrinks, and is freed only when nothing refers to it. So this is the one reference.
  let machine: Machine | undefined = await startMachine(mayShare ? threads : 1, relaxed, shortSums);
  return {
    threads: 1 + machine.helpers.length,
    relaxed: machine.relaxed,
    shortSums: machine.shortSums,
    compile: async (network) => compile(network, () => machine),
    dispose() {
      for (const helper of machine?.helpers ?? []) helper.terminate();
      machine = undefined;
    },
  };
}
