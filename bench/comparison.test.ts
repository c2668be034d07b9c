import { expect, test } from "vitest";
import { compare } from "./comparison.ts";
import { asJson, asText, emptyReport } from "./report.ts";
import { networkRows } from "./rows.ts";

const timed = (ms) => ({ ms, runs: 3, cold: false });
const rowFor = (backend, work) => networkRows(2).find((row) => row.place.backend === backend && row.work === work);

function reported(row, outcomeOf, software = false) {
  const { comparison, notes } = compare(row, timed(10), outcomeOf, software);
  const report = { ...emptyReport(), comparisons: [comparison], notes: new Set(notes) };
  return { json: JSON.parse(asJson(report))[0], text: asText(report) };
}

test("the faster peer counts", () => {
  const { json, text } = reported(rowFor("cpu", "VGG-19 encoder"), ({ engine }) =>
    timed(engine.precision === "int8" ? 50 : 15),
  );
  expect(json).toEqual({
    work: "VGG-19 encoder, Chromium, 2 threads",
    backend: "cpu",
    ours_ms: 10,
    peer: "onnxruntime-web, float32",
    peer_ms: 15,
    target: 2,
  });
  expect(text).toMatch(/1\.5×.*2× MISSED/);
});

test("a software adapter is named, and has its own target", () => {
  const row = rowFor("webgpu", "ResNet-50 encoder");
  expect(reported(row, () => timed(30)).json.target).toBe(2);
  expect(reported(row, () => timed(30), true).json).toMatchObject({
    target: 4,
    work: expect.stringContaining("software adapter"),
  });
});

test("a peer in two parts takes their sum, and has no time if one is missing", () => {
  const row = rowFor("webgpu", "whole caption");
  expect(reported(row, ({ work }) => timed(work === "search" ? 7 : 40)).json.peer_ms).toBe(47);
  const { json, text } = reported(row, ({ work }) => (work === "search" ? { failure: "Out of memory." } : timed(40)));
  expect(json.peer_ms).toBeNull();
  expect(text).toContain("Out of memory.");
  expect(text).not.toMatch(/\bmet\b/);
});
