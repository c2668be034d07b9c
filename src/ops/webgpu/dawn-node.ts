import { createRequire } from "node:module";
import { WebGpuError } from "./errors.ts";

interface Dawn {
  create(flags: string[]): GPU;
  globals: object;
}

/** Held in a variable so that neither the type checker nor a bundler looks for it. */
const PACKAGE = "webgpu";

export function hasDawn(): boolean {
  try {
    return Boolean(createRequire(import.meta.url).resolve(PACKAGE));
  } catch {
    return false;
  }
}

/**
 * Gives Node a `navigator.gpu` while `work` runs, from the optional package `webgpu`.
 * Node cannot exit until that object is dropped. `flags` are Dawn's, such as `backend=vulkan`.
 */
export async function withDawn<Result>(work: () => Promise<Result>, flags: string[] = []): Promise<Result> {
  const { create, globals }: Dawn = await import(/* @vite-ignore */ PACKAGE).catch((cause) => {
    const remedy = `Run npm install ${PACKAGE}, or set TRIGATE_BACKEND=cpu.`;
    throw new WebGpuError(`WebGPU under Node needs the package "${PACKAGE}", which did not load. ${remedy}`, { cause });
  });
  Object.assign(globalThis, globals);
  globalThis.navigator ??= {} as Navigator;
  Object.assign(navigator, { gpu: create(flags) });
  try {
    return await work();
  } finally {
    Reflect.deleteProperty(navigator, "gpu");
  }
}
