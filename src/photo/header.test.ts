import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatOf } from "./formats.ts";
import { readHeader } from "./header.ts";
import { PhotoError } from "./picture.ts";
import { bytesOf, chunk, damaged, directory, segment, TIFF_HEADER, u16, u32 } from "./testing/files-node.ts";
import { everyKind } from "./testing/kinds-node.ts";

const kinds = await everyKind();

test("each kind of file gives its format and its size", () => {
  for (const [name, { file }] of Object.entries(kinds)) {
    const { format, width, height } = readHeader(file);
    expect(format).toBe(name.split(".")[1].replace("jpg", "jpeg"));
    expect([width, height].sort(), name).toEqual(format === "svg" ? [0, 0] : [64, 96]);
  }
});

test("an SVG is known after any prologue, and a page that holds one is not an SVG", () => {
  const svg = '\uFEFF<?xml version="1.0"?>\n<!-- <b> --><!DOCTYPE svg [<!ENTITY a "b">]><svg/>';
  expect([Buffer.from(svg), Buffer.from(svg, "utf16le")].map(formatOf)).toEqual(["svg", "svg"]);
  for (const text of [
    "<html><svg/></html>",
    "Use <svg>",
    "BMW cars are made in Munich",
    "\0\0\0\x10ftypisom\0\0\0\0",
  ]) {
    expect(formatOf(bytesOf(text))).toBeUndefined();
  }
});

const little = (value: number, length: number) => u32(value).reverse().slice(0, length);

/** Headers with no pixels behind them. */
function headers(width: number, height: number): Buffer[] {
  const heic = Buffer.from(kinds["turned-p3.heic"].file);
  heic.set([...u32(width), ...u32(height)], heic.indexOf("ispe") + 8);
  return [
    bytesOf([0xff, 0xd8], segment(0xc0, [8], u16(height), u16(width), [3]), [0xff, 0xda]),
    bytesOf("\x89PNG\r\n\x1a\n", chunk("IHDR", u32(width), u32(height), [8, 2, 0, 0, 0]), chunk("IDAT")),
    bytesOf("RIFF\x16\0\0\0WEBPVP8X\n\0\0\0\0\0\0\0", little(width - 1, 3), little(height - 1, 3)),
    bytesOf("BM", Array(12).fill(0), little(40, 4), little(width, 4), little(-height, 4)),
    bytesOf(TIFF_HEADER, directory([256, 4, 1, width], [257, 4, 1, height])),
    heic,
  ];
}

test("a 200-megapixel phone photo is within the limit, and a bomb is refused from its header", () => {
  for (const file of headers(16_320, 12_240)) expect(readHeader(file)).toMatchObject({ width: 16_320, height: 12_240 });
  for (const file of headers(20_000, 13_000)) {
    expect(() => readHeader(file)).toThrow("20000 × 13000 pixels, more than the 250 megapixels");
  }
  // Not small, a height of 18 bits, and square.
  const jxl = bytesOf("\xff\n", u32((2 << 1) | (8999 << 3) | (1 << 21)).reverse());
  expect(() => readHeader(jxl)).toThrow("9000 × 9000 pixels, more than the 64 megapixels");
});

test("a GIF has a lower limit, which its first frame must keep to whatever its screen's size", () => {
  const gif = (width: number, height: number) =>
    bytesOf("GIF89a\x01\0\x01\0\0\0\0!\xfe\x01a\0,\0\0\0\0", little(width, 2), little(height, 2));
  expect(readHeader(gif(12_500, 8000))).toMatchObject({ width: 12_500, height: 8000 });
  expect(() => readHeader(gif(12_500, 8001))).toThrow("more than the 100 megapixels that a GIF photo may have");
});

test("an SVG has a lower limit on its bytes", () => {
  const svg = Buffer.alloc(32e6 + 1, " ").fill("<svg>", 0, 5);
  expect(readHeader(svg.subarray(0, -1)).format).toBe("svg");
  expect(() => readHeader(svg)).toThrow("larger than the 32 MB that an SVG may be");
});

test("a damaged header gives a size within the limit, or a PhotoError", async () => {
  const files = Object.values(kinds).flatMap(({ file }) => (file.length < 30_000 ? [file] : []));
  const property = fc.property(damaged(files), (file) => {
    try {
      const { width, height } = readHeader(file);
      return width >= 0 && height >= 0 && width * height <= 250e6;
    } catch (error) {
      return error instanceof PhotoError;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 5000 });
});
