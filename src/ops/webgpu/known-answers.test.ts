import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";
import { expect, test } from "vitest";
import { tfjsBackend } from "../tfjs/backend.ts";
import { tfjsOps } from "../tfjs/ops.ts";
import { wasmBackend } from "../wasm/backend.ts";
import { checkKnownAnswers } from "./known-answers.ts";

const { constant, shape, sliceRows, dispose, ...computing } = tfjsOps();
const check = (gpu) => checkKnownAnswers(gpu, () => wasmBackend({ threads: 1 }));

const mirrored = (result) =>
  result instanceof tf.Tensor
    ? tf.reverse(result)
    : Object.fromEntries(Object.entries(result).map(([name, part]) => [name, mirrored(part)]));

/** The definition, but for one operation whose results land in the wrong places. */
const wrongAt = (op) => ({
  compile: (network) =>
    tfjsBackend().compile({
      ...network,
      stages: (ops, inputs) => network.stages({ ...ops, [op]: (...args) => mirrored(ops[op](...args)) }, inputs),
    }),
});

test("the definition passes", () => expect(check(tfjsBackend())).resolves.toBeUndefined());

test.each(Object.keys(computing))("a wrong %s is found", (op) =>
  expect(check(wrongAt(op))).rejects.toThrow("wrong answers"),
);
