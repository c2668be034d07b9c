import type { Value } from "../../record.ts";
import { type Job, quadsOf } from "../job.ts";
import type { Target } from "../tiles.ts";
import { each, elementwise } from "./wgsl.ts";

const PAD_ROWS = {
  body: /* wgsl */ `
    let first = element / job.quads * job.columns + element % job.quads * 4;
    let at = min(first + vec4u(0, 1, 2, 3), vec4u(job.last));
    arena[job.output + element] = vec4f(${each(4, (lane) => `arena[job.dense + at[${lane}] / 4][at[${lane}] % 4]`, ", ")});`,
};

/** Starts each row of `output` on a quad. `dense` is one row that holds them all, end to end. */
export function padRows(dense: Value, output: Value, target: Target): Job {
  const { rows, columns } = output;
  const quads = quadsOf(columns);
  return elementwise(target, rows * quads, PAD_ROWS, {
    writes: [output],
    fields: { dense, last: dense.columns - 1, output, columns, quads },
  });
}
