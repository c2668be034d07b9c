import type { Backend, Network, Program } from "../backend.ts";
import { WebGpuError } from "./errors.ts";

/**
 * A GPU can run out of memory or be lost at any time. Every program then moves to `replacement` for good, and the
 * work that failed is done again there. Nothing is compiled on the GPU before `trial` has passed.
 */
export function withFallback(
  gpu: Backend,
  trial: Promise<void>,
  replacement: (failure: WebGpuError) => Promise<Backend>,
): Backend {
  let replacing: Promise<Backend> | undefined;
  let isDisposed = false;
  // Its failure comes up in `attempt`, where somebody is waiting for it.
  trial.catch(() => {});

  async function attempt<Result>(work: (backend: Backend) => Promise<Result>): Promise<Result> {
    if (replacing) return work(await replacing);
    try {
      await trial;
      return await work(gpu);
    } catch (failure) {
      // Any other failure is the model's or the caller's, and the CPU would refuse too.
      if (isDisposed || !(failure instanceof WebGpuError)) throw failure;
      if (!replacing) gpu.dispose();
      replacing ??= replacement(failure);
      return attempt(work);
    }
  }

  return {
    async compile<Input extends string>(network: Network<Input>): Promise<Program<Input>> {
      const compileOn = async (backend: Backend) => ({ backend, program: await backend.compile(network) });
      let compiled = await attempt(compileOn);
      return {
        run: (inputs) =>
          attempt(async (backend) => {
            if (compiled.backend !== backend) compiled = await compileOn(backend);
            return compiled.program.run(inputs);
          }),
        dispose: () => compiled.program.dispose(),
      };
    },
    anticipate(network) {
      if (!replacing) gpu.anticipate?.(network);
    },
    dispose() {
      isDisposed = true;
      if (!replacing) gpu.dispose();
      replacing?.then((backend) => backend.dispose()).catch(() => {});
    },
  };
}
