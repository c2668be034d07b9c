import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";
import seedrandom from "seedrandom";
import type { Backend, Network } from "../backend.ts";
import { type FloatMatrix, isQuantised, type Matrix } from "../matrix.ts";
import { tfjsBackend } from "../tfjs/backend.ts";
import { ATTENTION_CASES } from "./attention-cases.ts";
import { BEAM_CASES } from "./beam-cases.ts";
import type { Case } from "./operands.ts";
import { PRODUCT_CASES } from "./product-cases.ts";
import { ROW_CASES } from "./row-cases.ts";

/** It needs no test runner: `test.each(CASES)("$name", (each) => check(backend, each))`, or a plain loop. */
export const CASES: Case[] = [...PRODUCT_CASES, ...ROW_CASES, ...ATTENTION_CASES, ...BEAM_CASES];

/** A value may be off by `tolerance * (1 + |expected|)`. */
export interface Tolerances {
  tolerance?: number;
  /** For cases that have a quantised weight. */
  quantisedTolerance?: number;
}

type Outputs = Record<string, FloatMatrix>[];

const RUNS = 3;

/** Throws at the first difference. */
function compare(actual: Outputs, expected: Outputs, tolerance: number): void {
  const outline = (stages: Outputs) =>
    JSON.stringify(stages, (_, item) => (item?.values?.buffer ? [item.rows, item.columns, item.values.length] : item));
  if (outline(actual) !== outline(expected)) throw new Error(`Got ${outline(actual)}, expected ${outline(expected)}.`);
  for (const [stage, outputs] of expected.entries()) {
    for (const [name, { columns, values }] of Object.entries(outputs)) {
      const got = actual[stage][name].values;
      const at = values.findIndex((value, at) => !(Math.abs(got[at] - value) <= tolerance * (1 + Math.abs(value))));
      if (at < 0) continue;
      const place = `row ${Math.floor(at / columns)}, column ${at % columns}`;
      throw new Error(`Stage ${stage}, "${name}", ${place}: got ${got[at]}, expected ${values[at]}.`);
    }
  }
}

/** A case as a network, with its seeded operands. */
export function prepare({ name, operands, stages }: Case) {
  const random = seedrandom(name);
  const constants = new Map<string, Matrix>();
  const inputs = new Map<string, Extract<Case["operands"][string], { role: "input" }>>();
  for (const [key, operand] of Object.entries(operands)) {
    if (operand.role === "input") inputs.set(key, operand);
    else constants.set(key, operand.draw(random));
  }
  const network: Network = {
    inputs: Object.fromEntries(inputs),
    stages: (ops, given) =>
      stages(ops, { ...given, ...Object.fromEntries([...constants].map(([key, each]) => [key, ops.constant(each)])) }),
  };
  const inputsOf = (run: number) =>
    Object.fromEntries([...inputs].map(([key, operand]) => [key, operand.draw(random, run).values]));
  return { network, inputsOf, quantised: [...constants.values()].some(isQuantised) };
}

/** Compiles a case once, runs it on several sets of inputs, and compares each run with the definition. */
export async function check(
  backend: Backend,
  each: Case,
  { tolerance = 1e-4, quantisedTolerance = tolerance }: Tolerances = {},
): Promise<void> {
  const { network, inputsOf, quantised } = prepare(each);
  await tf.setBackend("cpu");
  const definition = tfjsBackend();
  const program = await backend.compile(network);
  try {
    const reference = await definition.compile(network);
    const runs: [actual: Outputs, expected: Outputs][] = [];
    for (let run = 0; run < RUNS; run++) {
      const values = inputsOf(run);
      runs.push([await program.run(values), await reference.run(values)]);
    }
    // Comparing last shows that a run leaves the outputs of earlier ones alone.
    const allowed = quantised ? quantisedTolerance : tolerance;
    for (const [actual, expected] of runs) compare(actual, expected, allowed);
  } finally {
    program.dispose();
    definition.dispose();
  }
}
