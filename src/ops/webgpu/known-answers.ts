import type { Backend, Network } from "../backend.ts";
import { type FloatMatrix, floatMatrix, type Matrix, type QuantisedMatrix, valuesOf } from "../matrix.ts";
import { BEAM, BEAM_COLUMNS } from "../ops.ts";
import { WebGpuError } from "./errors.ts";

/** Far above rounding, and far below what a miscompiled kernel gives. */
const TOLERANCE = 2e-3;
const BEAMS = 3;
/** Rows that the GPU has to pad. */
const PIXELS = { rows: 9, columns: 3 };

/** From -1 to 1, with no pattern that a misplaced index would repeat. */
function noise(rows: number, columns: number): FloatMatrix {
  const values = Float32Array.from({ length: rows * columns }, (_, at) => Math.sin((at + rows) ** 2));
  return floatMatrix(rows, columns, values);
}

function quantisedNoise(rows: number, columns: number): QuantisedMatrix {
  const reach = 1 / Math.sqrt(columns);
  const codes = Uint8Array.from(noise(rows, columns).values, (value) => 64 + 63 * value);
  const eachRow = (value: number) => new Float32Array(rows).fill(value);
  return { rows, columns, bits: 7, codes, minimum: eachRow(-reach), step: eachRow(reach / 64) };
}

/** Every operation and product tile. Where it can, it has the shapes that make a kernel the same as a real model's. */
const exercises = (stored: (weight: QuantisedMatrix) => Matrix): Network<"pixels"> => ({
  inputs: { pixels: PIXELS },
  *stages(ops, { pixels }) {
    const some = (rows: number, columns: number) => ops.constant(noise(rows, columns));
    const weight = (rows: number, columns: number) => ops.constant(stored(quantisedNoise(rows, columns)));
    const window = { size: 3, stride: 1, padding: 1 };

    const map = ops.convolution(some(36, 4), weight(24, 36), window, { bias: some(1, 24), activation: "relu" });
    const attended = ops.selfAttention(ops.layerNorm(ops.maxPool(map, window), { epsilon: 1e-5 }), 2);
    const merged = ops.linear([attended], weight(8, 8), { residual: some(36, 8) });
    const expanded = ops.linear([some(512, 8)], weight(512, 8), { activation: "gelu" });

    const state = ops.meanPool(merged, BEAMS);
    const attention = { groups: 1, keys: merged, values: attended, query: state, score: some(1, 8) };
    const { weights, context } = ops.additiveAttention(attention);
    const terms = [{ values: ops.linear([state, context], weight(32, 16)), into: "all" as const }];
    const cell = ops.gatedCell("lstm", terms, state);

    // The logits are given, so that rounding cannot change which words are taken.
    const start = ops.constant(floatMatrix(BEAMS, BEAM_COLUMNS, [0, 1, 0, 1, -0.1, 2, 0, 1, -0.2, 3, 0, 1]));
    const { beams } = ops.selectBeams(start, some(BEAMS, 10), ops.constant(floatMatrix(1, 10, Array(10).fill(0))));
    const words = ops.stackRows([
      ops.gather(weight(10, 8), { of: beams, index: BEAM.token }),
      cell.hidden,
      cell.memory,
    ]);
    yield { outputs: { pixels, map, merged, expanded: ops.meanPool(expanded, 32), weights, context, beams, words } };
  },
});

async function answersOf(backend: Backend, network: Network<"pixels">): Promise<Record<string, FloatMatrix>> {
  const program = await backend.compile(network);
  try {
    return (await program.run({ pixels: noise(PIXELS.rows, PIXELS.columns).values }))[0];
  } finally {
    program.dispose();
  }
}

/** A faulty driver reports no error and gives a fluent, wrong caption. So the GPU must first agree with the CPU. */
export async function checkKnownAnswers(gpu: Backend, startCpu: () => Promise<Backend>): Promise<void> {
  // The CPU gets floats, since with quantised weights it would round its inputs too.
  const inFloats = exercises((weight) => floatMatrix(weight.rows, weight.columns, valuesOf(weight)));
  const quantised = exercises((weight) => weight);
  const [given, known] = await Promise.all([
    answersOf(gpu, quantised),
    startCpu().then((cpu) => answersOf(cpu, inFloats).finally(cpu.dispose)),
  ]);
  for (const [name, { values }] of Object.entries(known)) {
    const isRight = (value: number, at: number) =>
      Math.abs(given[name].values[at] - value) <= TOLERANCE * (1 + Math.abs(value));
    if (!values.every(isRight)) throw new WebGpuError("The GPU gave wrong answers in a test of its arithmetic.");
  }
}
