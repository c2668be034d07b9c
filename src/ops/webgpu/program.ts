import type { Program } from "../backend.ts";
import { type FloatMatrix, floatMatrix, type Shape, valuesOf } from "../matrix.ts";
import type { Value } from "../record.ts";
import { type Checked, WebGpuError } from "./errors.ts";
import { QUAD_BYTES, strideOf } from "./job.ts";
import { bufferOf, MAX_BINDING_BYTES } from "./pages.ts";
import type { Pipelines } from "./pipelines.ts";
import type { Plan } from "./plan.ts";

/** Totals over every run on a backend. */
export interface Counters {
  dispatches: number;
  readbacks: number;
}

export interface Context {
  device: GPUDevice;
  checked: Checked;
  pipelines: Pipelines;
  counters: Counters;
}

/** The dispatches of a run's first submit. */
const FIRST_SUBMIT = 8;

/** The GPU starts on a few dispatches while the rest are encoded. A submit is dear, so each is twice the one before. */
function submitsOf<Call>(calls: Call[]): Call[][] {
  const rest = [...calls];
  const parts: Call[][] = [];
  // A network that computes nothing still has results to copy.
  do parts.push(rest.splice(0, FIRST_SUBMIT * 2 ** parts.length));
  while (rest.length > 0);
  return parts;
}

/** Copies rows into or out of their padded form. */
function restride({ rows, columns }: Shape, from: Float32Array, fromStride: number, stride: number) {
  const to = new Float32Array(rows * stride);
  for (let row = 0; row < rows; row++) {
    to.set(from.subarray(row * fromStride, row * fromStride + columns), row * stride);
  }
  return to;
}

function outputsOf(plan: Plan, results: Float32Array): Record<string, FloatMatrix>[] {
  const read = (output: Value) => {
    const { rows, columns } = output;
    const values = restride(output, results.subarray(4 * plan.placeOf(output)), strideOf(output), columns);
    // WGSL may give anything on an overflow, and a driver's fault often shows only so.
    if (values.includes(Number.NaN)) throw new WebGpuError("The GPU gave results that are not numbers.");
    return floatMatrix(rows, columns, values);
  };
  const last = plan.stages.findIndex(({ done }) => done && read(done).values[0] !== 0);
  return plan.stages
    .slice(0, last < 0 ? undefined : last + 1)
    .map(({ outputs }) => Object.fromEntries(Object.entries(outputs).map(([name, output]) => [name, read(output)])));
}

/** Allocates all that the plan needs. A run then only writes the inputs, replays the dispatches and reads back. */
export async function createProgram({ device, checked, pipelines, counters }: Context, plan: Plan): Promise<Program> {
  const buffers: GPUBuffer[] = [];
  const allocate = (label: string, size: number, usage: number) => {
    if (size > MAX_BINDING_BYTES)
      throw new WebGpuError(`The network's ${label} would not fit a GPU binding of 128 MiB.`);
    buffers.push(device.createBuffer({ label, size, usage: usage | GPUBufferUsage.COPY_DST }));
    return buffers[buffers.length - 1];
  };
  const dispose = () => {
    for (const buffer of buffers) buffer.destroy();
    plan.lease.release();
  };

  async function upload() {
    const arena = allocate("arena", plan.size * QUAD_BYTES, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
    const results = allocate("results", plan.resultSize * QUAD_BYTES, GPUBufferUsage.MAP_READ);
    const write = (target: Value, values: Float32Array) =>
      device.queue.writeBuffer(arena, plan.placeOf(target) * QUAD_BYTES, values as Float32Array<ArrayBuffer>);
    for (const [matrix, home] of plan.constants) {
      write(home, restride(home, valuesOf(matrix), home.columns, strideOf(home)));
    }

    const alignment = device.limits.minUniformBufferOffsetAlignment;
    const longest = Math.max(1, ...plan.dispatches.map(({ table }) => table.byteLength));
    const spacing = alignment * Math.ceil(longest / alignment);
    const tables = allocate("tables", spacing * plan.dispatches.length, GPUBufferUsage.UNIFORM);
    const noWeights = allocate("no weights", QUAD_BYTES, GPUBufferUsage.STORAGE);
    const bindings = plan.dispatches.map(({ table, page }, at) => {
      device.queue.writeBuffer(tables, at * spacing, table);
      return pipelines.bind(
        // All alike, since wgpu can check a binding's size against the previous pipeline's needs.
        { buffer: tables, offset: at * spacing, size: spacing },
        { buffer: arena },
        { buffer: page ? bufferOf(page, device) : noWeights },
      );
    });
    return { arena, write, results, bindings };
  }

  // The kernels compile elsewhere while this thread packs the weights.
  const [compiled, { arena, write, results, bindings }] = await Promise.all([
    Promise.all(plan.dispatches.map(({ shader }) => pipelines.compile(shader))),
    checked(upload),
  ]).catch((error) => {
    dispose();
    throw error;
  });
  const raised = new Float32Array(4 * plan.flags.length).fill(1);
  const calls = plan.dispatches.map(({ workgroups }, at) => ({
    pipeline: compiled[at],
    binding: bindings[at],
    workgroups,
  }));
  const parts = submitsOf(calls);

  async function replay(values: Record<string, Float32Array>) {
    for (const [name, target] of Object.entries(plan.uploads)) write(target, values[name]);
    if (raised.length > 0) write(plan.flags[0], raised);
    for (const part of parts) {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      for (const { pipeline, binding, workgroups } of part) {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, binding);
        pass.dispatchWorkgroups(workgroups);
        counters.dispatches++;
      }
      pass.end();
      if (part === parts.at(-1)) encoder.copyBufferToBuffer(arena, 0, results, 0, results.size);
      device.queue.submit([encoder.finish()]);
    }

    counters.readbacks++;
    await results.mapAsync(GPUMapMode.READ);
    try {
      return outputsOf(plan, new Float32Array(results.getMappedRange()));
    } finally {
      results.unmap();
    }
  }

  return {
    async run(values) {
      // An input of the wrong length would overwrite its neighbours in the arena.
      for (const [name, { rows, columns }] of Object.entries(plan.inputs)) floatMatrix(rows, columns, values[name]);
      return checked(() => replay(values));
    },
    dispose,
  };
}
