import { mapValues, sumBy } from "es-toolkit";
import { ownerOf, planArena } from "../arena.ts";
import type { Network } from "../backend.ts";
import type { Matrix } from "../matrix.ts";
import { type Recording, record, type Value, value } from "../record.ts";
import { isValue, type Job, quadsOf, strideOf, type Weight } from "./job.ts";
import { jobsOf } from "./kernels/index.ts";
import { padRows } from "./kernels/padding.ts";
import type { Lease, Page } from "./pages.ts";
import { MAX_JOBS, shaderOf, tableOf } from "./shader.ts";
import type { Target } from "./tiles.ts";

export interface Dispatch {
  shader: string;
  workgroups: number;
  table: Uint32Array<ArrayBuffer>;
  page?: Page;
}

/** A network as dispatches over one arena. Sizes and places are in quads. */
export interface Plan extends Recording {
  dispatches: Dispatch[];
  /** Where each input is written, just as the caller gives it. */
  uploads: Record<string, Value>;
  lease: Lease;
  size: number;
  placeOf(value: Value): number;
  /** To be written into the arena once. */
  constants: Map<Matrix, Value>;
  /**
   * The computed `done` flags, which lie side by side. A run starts by raising them all, so a stage that is
   * skipped halts the next one too.
   */
  flags: Value[];
  /** The arena begins with all that is read back. */
  resultSize: number;
}

interface Batch {
  shader: string;
  jobs: Job[];
  page?: Page;
  halt?: Value;
}

const sizeOf = ({ rows, columns }: Value) => rows * quadsOf(columns);
const readsOf = ({ fields, writes }: Job) =>
  Object.values(fields)
    .filter(isValue)
    .filter((field) => !writes.includes(field));

function accepts(batch: Batch, job: Job, shader: string, page?: Page): boolean {
  if (batch.shader !== shader || batch.jobs.length === MAX_JOBS) return false;
  if (batch.page && page && batch.page !== page) return false;
  const written = batch.jobs.flatMap(({ writes }) => writes.map(ownerOf));
  return !readsOf(job).some((read) => written.includes(ownerOf(read)));
}

function batchesOf(jobs: Job[], lease: Lease, halt?: Value): Batch[] {
  const batches: Batch[] = [];
  for (const job of jobs) {
    const shader = shaderOf(job);
    const page = job.weight && lease.placementOf(job.weight).page;
    const last = batches.at(-1);
    if (last && accepts(last, job, shader, page)) {
      last.jobs.push(job);
      last.page ??= page;
    } else batches.push({ shader, jobs: [job], page, halt });
  }
  return batches;
}

/** An input whose rows need padding arrives as one long row, since the GPU pads a picture far sooner than this thread. */
function uploadOf(input: Value): Value {
  const { rows, columns } = input;
  return rows === 1 || strideOf(input) === columns ? input : value(1, rows * columns);
}

/** Needs no device. The caller releases the plan's lease. */
export function planOf(network: Network, target: Target, hold: (weights: Weight[]) => Lease): Plan {
  const { inputs, stages } = record(network);
  const staged = stages.map(({ steps }) => steps.flatMap((step) => jobsOf(step, target)));
  const lease = hold(staged.flat().flatMap(({ weight }) => weight ?? []));
  const uploads = mapValues(inputs, uploadOf);
  const paddings = Object.entries(inputs).flatMap(([name, input]) =>
    uploads[name] === input ? [] : padRows(uploads[name], input, target),
  );
  const batches = [
    ...batchesOf(paddings, lease),
    ...staged.flatMap((jobs, at) => batchesOf(jobs, lease, stages.slice(0, at).findLast(({ done }) => done)?.done)),
  ];

  // Constants that are not weights are small, and live in the arena so that kernels read every operand alike.
  const constants = new Map<Matrix, Value>();
  const homeOf = (operand: Value): Value => {
    const { constant, rows, columns } = ownerOf(operand);
    if (!constant) return ownerOf(operand);
    if (!constants.has(constant)) constants.set(constant, value(rows, columns));
    return constants.get(constant) as Value;
  };
  const work = batches.map(({ jobs }) => ({
    reads: jobs.flatMap(readsOf).map(homeOf),
    writes: jobs.flatMap(({ writes }) => writes),
  }));

  const dones = stages.flatMap(({ done }) => done ?? []);
  const flags = [...new Set(dones)].filter((done) => work.some(({ writes }) => writes.includes(done)));
  const results = [...dones, ...stages.flatMap(({ outputs }) => Object.values(outputs))].map(homeOf);
  const zero = value(1, 1);
  const pinned = [zero, ...flags, ...results, ...Object.values(uploads), ...constants.values()];
  const { size, offsets } = planArena(work, pinned, sizeOf);
  const placeOf = (operand: Value) =>
    (offsets.get(homeOf(operand)) as number) + (operand.view?.firstRow ?? 0) * quadsOf(operand.columns);

  const dispatches = batches.map(({ shader, jobs, page, halt }) => {
    const perQuad = jobs[0].kernel.element === "f32" ? 4 : 1;
    const table = tableOf(
      jobs,
      halt,
      (operand = zero) => perQuad * placeOf(operand),
      ({ weight }) => (weight ? lease.placementOf(weight).start : 0),
    );
    return { shader, page, table, workgroups: sumBy(jobs, (job) => job.workgroups) };
  });
  const resultSize = Math.max(...[zero, ...results].map((result) => placeOf(result) + sizeOf(result)));
  return { inputs, stages, dispatches, uploads, lease, size, placeOf, constants, flags, resultSize };
}
