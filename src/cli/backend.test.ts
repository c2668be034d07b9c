import "@tensorflow/tfjs-backend-cpu";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { floatMatrix } from "../ops/matrix.ts";
import { tfjsBackend } from "../ops/tfjs/backend.ts";
import { webgpuBackend } from "../ops/webgpu/backend.ts";
import { DeviceLostError } from "../ops/webgpu/errors.ts";
import { withBackend } from "./backend.ts";
import { terminal } from "./terminal.ts";

// The package `webgpu` is optional, so the definition of the operations stands in for its GPU.
vi.mock("../ops/webgpu/dawn-node.ts", () => ({ hasDawn: () => true, withDawn: (work) => work() }));
vi.mock("../ops/webgpu/backend.ts", () => ({ isSoftware: () => false, webgpuBackend: vi.fn() }));
vi.mock("./terminal.ts", () => ({ terminal: { note: vi.fn() } }));

beforeEach(() => {
  vi.stubGlobal("navigator", { gpu: { requestAdapter: async () => ({}) } });
  vi.stubEnv("TRIGATE_BACKEND", "");
  vi.stubEnv("TRIGATE_THREADS", "1");
});
afterEach(() => vi.resetAllMocks());

function gpuThat(spoils) {
  const sound = tfjsBackend();
  async function compile(network) {
    const program = await sound.compile(network);
    return { ...program, run: async (inputs) => spoils(await program.run(inputs), inputs) };
  }
  webgpuBackend.mockResolvedValue({ ...sound, compile });
}

const timesTen = (...numbers) =>
  withBackend(async (backend) => {
    const program = await backend.compile({
      inputs: { x: { rows: 1, columns: 1 } },
      stages: (ops, { x }) => [{ outputs: { y: ops.linear([x], ops.constant(floatMatrix(1, 1, [10]))) } }],
    });
    const results = [];
    for (const x of numbers) results.push((await program.run({ x: Float32Array.of(x) }))[0].y.values[0]);
    return results;
  });

function doubled(stages) {
  for (const { values } of stages.flatMap(Object.values)) values.set(values.map((value) => 2 * value));
  return stages;
}

test("a GPU that is lost part-way costs the run nothing", async () => {
  gpuThat((stages, { x }) => (x?.[0] === 2 ? Promise.reject(new DeviceLostError("Lost.")) : stages));
  expect(await timesTen(1, 2, 3)).toEqual([10, 20, 30]);
  expect(terminal.note).toHaveBeenCalledExactlyOnceWith("The GPU could not be used, so the CPU took over. Lost.");
});

test("a GPU that computes wrong numbers is never used", async () => {
  gpuThat(doubled);
  expect(await timesTen(1)).toEqual([10]);
  expect(terminal.note).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("wrong answers"));

  gpuThat(doubled);
  vi.stubEnv("TRIGATE_BACKEND", "webgpu");
  await expect(timesTen(1)).rejects.toThrow("wrong answers");
});
