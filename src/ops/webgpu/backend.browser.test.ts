import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-backend-webgpu";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { filled } from "../matrix.ts";
import { isSoftware } from "./backend.ts";
import { testBackend } from "./testing/forms.ts";
import { hang } from "./testing/hang.ts";

afterEach(() => vi.restoreAllMocks().useRealTimers());

async function start() {
  const backend = await testBackend({ tiles: "hardware" });
  onTestFinished(() => backend.dispose());
  return { backend, device: backend.tfjs.device };
}

/** Looks a row up in `table` at each of three stages, and is done at the first row that is not zero. */
const lookups = (table) => ({
  inputs: { rows: { rows: 3, columns: 1 } },
  *stages(ops, { rows }) {
    for (let stage = 0; stage < 3; stage++) {
      const found = ops.gather(ops.constant(table), { of: ops.sliceRows(rows, stage, 1), index: 0 });
      yield { outputs: { found }, done: found };
    }
  },
});
const newTable = () => ({ rows: 4, columns: 1, values: Float32Array.of(0, 11, 22, 33) });
const found = async (program, ...rows) =>
  (await program.run({ rows: Float32Array.from(rows) })).map(({ found }) => found.values[0]);

test("a run allocates nothing and reads back once", async () => {
  const { backend, device } = await start();
  const program = await backend.compile(lookups(newTable()));
  const makers = ["createBuffer", "createBindGroup", "createShaderModule"].map((name) => vi.spyOn(device, name));
  const mapped = vi.spyOn(GPUBuffer.prototype, "mapAsync");
  const dispatched = vi.spyOn(GPUComputePassEncoder.prototype, "dispatchWorkgroups");

  expect(await found(program, 0, 0, 3)).toEqual([0, 0, 33]);
  for (const maker of makers) expect(maker).not.toHaveBeenCalled();
  // One pads the input, and each stage has one.
  expect([dispatched.mock.calls.length, mapped.mock.calls.length]).toEqual([4, 1]);
  expect(backend.counters).toEqual({ dispatches: 4, readbacks: 1 });
});

test("no stage after the one that is done writes anything", async () => {
  const { backend } = await start();
  const program = await backend.compile(lookups(newTable()));
  await found(program, 0, 0, 0);
  const { getMappedRange } = GPUBuffer.prototype;
  const readBack = [];
  vi.spyOn(GPUBuffer.prototype, "getMappedRange").mockImplementation(function () {
    const range = getMappedRange.call(this);
    readBack.push(...new Float32Array(range));
    return range;
  });

  expect(await found(program, 1, 2, 3)).toEqual([11]);
  expect([11, 22, 33].filter((number) => readBack.includes(number))).toEqual([11]);
});

test("programs share weights and kernels, and the last one frees the weights", async () => {
  const { backend, device } = await start();
  const created = vi.spyOn(device, "createBuffer");
  const compiled = vi.spyOn(device, "createComputePipelineAsync");
  const destroyed = vi.spyOn(GPUBuffer.prototype, "destroy");
  const buffers = () => created.mock.results.map(({ value }) => value);
  const uploads = () => buffers().filter(({ label }) => label === "weights").length;

  const network = lookups(newTable());
  const [first, second] = await Promise.all([backend.compile(network), backend.compile(network)]);
  expect([uploads(), compiled.mock.calls.length]).toEqual([1, 2]);
  first.dispose();
  first.dispose();
  expect(await found(second, 2, 0, 0)).toEqual([22]);
  second.dispose();
  expect(buffers().filter((buffer) => !destroyed.mock.contexts.includes(buffer))).toEqual([]);

  expect(await found(await backend.compile(network), 3, 0, 0)).toEqual([33]);
  expect(uploads()).toBe(2);
});

test("a lost device rejects the run in flight, later runs and later compilations", async () => {
  const { backend, device } = await start();
  const program = await backend.compile(lookups(newTable()));
  const running = found(program, 1, 0, 0);
  device.destroy();
  const lost = { name: "DeviceLostError" };
  await expect(running).rejects.toMatchObject(lost);
  await expect(found(program, 1, 0, 0)).rejects.toMatchObject(lost);
  await expect(backend.compile(lookups(newTable()))).rejects.toMatchObject(lost);
});

test.for([
  ["hardware", "mapAsync", 60, GPUBuffer],
  ["hardware", "popErrorScope", 60, GPUDevice],
  ["software", "mapAsync", 900, GPUBuffer],
])("a %s device whose %s never settles is lost after %i seconds", async ([kind, method, seconds, owner]) => {
  vi.spyOn(GPUAdapter.prototype, "info", "get").mockReturnValue({ isFallbackAdapter: kind === "software" });
  const program = await (await start()).backend.compile(lookups(newTable()));
  const wait = hang(owner, method);
  const failed = vi.fn();
  found(program, 1, 0, 0).catch(failed);
  await wait(seconds - 1);
  expect(failed).not.toHaveBeenCalled();
  await wait(3);
  const lost = { name: "DeviceLostError", message: `The GPU hung: no answer came in ${seconds} seconds.` };
  expect(failed.mock.calls).toMatchObject([[lost]]);
  await expect(found(program, 1, 0, 0)).rejects.toMatchObject(lost);
});

test("work that the device refuses rejects, and the backend carries on", async () => {
  const { backend, device } = await start();
  const network = lookups(newTable());
  const refused = { name: "WebGpuError", message: expect.stringMatching(/exceeds/) };

  const createBuffer = device.createBuffer.bind(device);
  vi.spyOn(device, "createBuffer").mockImplementationOnce((asked) => createBuffer({ ...asked, size: 2 ** 50 }));
  await expect(backend.compile(network)).rejects.toMatchObject(refused);

  const program = await backend.compile(network);
  const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
  vi.spyOn(GPUComputePassEncoder.prototype, "dispatchWorkgroups").mockImplementationOnce(function () {
    dispatchWorkgroups.call(this, 2 ** 31);
  });
  await expect(found(program, 1, 0, 0)).rejects.toMatchObject(refused);
  await expect(found(program, 1, 0)).rejects.toThrow("2 values do not make a 3×1 matrix");
  expect(await found(program, 1, 0, 0)).toEqual([11]);
});

test("running out of memory is reported as that", async () => {
  const { backend, device } = await start();
  const popErrorScope = device.popErrorScope.bind(device);
  vi.spyOn(device, "popErrorScope").mockImplementationOnce(() =>
    popErrorScope().then(() => new GPUOutOfMemoryError("Out of memory.")),
  );
  await expect(backend.compile(lookups(newTable()))).rejects.toMatchObject({
    name: "WebGpuError",
    cause: expect.any(GPUOutOfMemoryError),
  });
});

test("a network too large to bind is refused", async () => {
  const { backend } = await start();
  const huge = { inputs: { x: { rows: 2 ** 13, columns: 2 ** 13 } }, stages: () => [] };
  await expect(backend.compile(huge)).rejects.toThrow("128 MiB");
  await expect(backend.compile(lookups({ ...filled(1, 1, 0), rows: 2 ** 24 }))).rejects.toThrow("128 MiB");
});

test("stock TensorFlow.js runs on the same device", async () => {
  const { backend, device } = await start();
  tf.removeBackend("webgpu");
  tf.registerBackend("webgpu", () => backend.tfjs);
  await tf.setBackend("webgpu");
  const submitted = vi.spyOn(device.queue, "submit");
  expect(await tf.mean(tf.range(0, 2001)).data()).toEqual(Float32Array.of(1000));
  expect(submitted).toHaveBeenCalled();
  tf.removeBackend("webgpu");
});

test.each([
  [{ vendor: "google", architecture: "swiftshader" }, true],
  [{ vendor: "mesa", device: "llvmpipe-llvm-23-1-1-256-bits-" }, true],
  [{ isFallbackAdapter: true }, true],
  [{ vendor: "apple", architecture: "metal-3", isFallbackAdapter: false }, false],
])("isSoftware(%o) is %s", (info, software) => expect(isSoftware({ info })).toBe(software));
