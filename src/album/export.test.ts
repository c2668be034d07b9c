import { expect, test } from "vitest";
import { EXPORT_FORMATS } from "./choices.ts";
import { exporterFor, exportText } from "./export.ts";

const ROWS = [
  { name: "é\t1.jpg", text: 'A "wet"\ndog.', unsure: "guess" },
  { name: "@2.jpg", text: "=1+1\nx", existing: "Rex;=2" },
];

test("text has a line for each photo", () => {
  expect(exportText("text", ROWS)).toBe('é 1.jpg\tA "wet" dog.\n@2.jpg\t=1+1 x\n');
});

test("jsonl has Hugging Face's keys", () => {
  expect(exportText("jsonl", ROWS).trim().split("\n").map(JSON.parse)).toEqual([
    { file_name: "é\t1.jpg", text: 'A "wet"\ndog.', unsure: true },
    { file_name: "@2.jpg", text: "=1+1\nx", existing: "Rex;=2" },
  ]);
});

test("CSV is marked as UTF-8, and no cell is a formula", () => {
  expect(exportText("csv", ROWS).split("\r\n")).toEqual([
    "\ufefffile_name,text,unsure,existing",
    'é\t1.jpg,"A ""wet""\ndog.",true,',
    `"'@2.jpg","'=1+1\nx",,Rex;'=2`,
    "",
  ]);
});

test("COCO is whole with any number of rows", () => {
  expect(JSON.parse(exportText("coco", []))).toEqual({ info: {}, licenses: [], annotations: [], images: [] });
  expect(JSON.parse(exportText("coco", [ROWS[0], { ...ROWS[1], id: 1234567 }]))).toMatchObject({
    images: [
      { id: 1, file_name: "é\t1.jpg" },
      { id: 1234567, file_name: "@2.jpg" },
    ],
    annotations: [
      { id: 1, image_id: 1, caption: 'A "wet"\ndog.' },
      { id: 1234567, image_id: 1234567, caption: "=1+1\nx" },
    ],
  });
});

test.each(EXPORT_FORMATS)("%s leaves no line unfinished, for a progress bar to erase", (format) => {
  const { start, row, end } = exporterFor(format);
  for (const piece of [start, ...ROWS.map(row), end()]) expect(piece).toMatch(/^$|\n$/);
});
