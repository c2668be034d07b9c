import { deflateSync } from "node:zlib";
import sharp from "sharp";
import { bytesOf, chunk, directory, segment, TIFF_HEADER, u16, u32 } from "./files-node.ts";

const png = (width: number, height: number, ...chunks: Buffer[]) =>
  bytesOf("\x89PNG\r\n\x1a\n", chunk("IHDR", u32(width), u32(height), [8, 6, 0, 0, 0]), ...chunks, chunk("IEND"));

const svg = (content: string, prologue = "") =>
  Buffer.from(`${prologue}<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">${content}</svg>`);
const levels = (level: (at: number) => string) => Array.from({ length: 12 }, (_, at) => level(at + 1)).join("");

/** A grey picture of one strip. */
export function tiff(side: number, compression: number, strip: Uint8Array, bits = 8): Buffer {
  const fields = { 256: side, 257: side, 258: bits, 259: compression, 262: 1, 273: 98, 279: strip.length };
  const entries = Object.entries(fields).map(([tag, value]) => [Number(tag), 4, 1, value] as [number, 4, 1, number]);
  return bytesOf(TIFF_HEADER, directory(...entries), strip);
}

/** Hours of noise, in little memory. */
export const ENDLESS_SVG = svg(
  '<filter id="a"><feTurbulence baseFrequency="1" numOctaves="99999"/></filter><rect width="9" height="9" filter="url(#a)"/>',
);

/** Kinds of file that can ask for gigabytes or hours, though their headers give no more pixels than the limit. */
export async function bombs(): Promise<Record<string, [file: Buffer, refusal: RegExp]>> {
  const damaged = /damaged, cut short, or a kind of/;
  const progressive = await sharp({ create: { width: 64, height: 64, channels: 3, background: "red" } })
    .jpeg({ progressive: true })
    .toBuffer();
  const lastScan = progressive.subarray(progressive.lastIndexOf(bytesOf([0xff, 0xda])), -2);
  const inner = png(20_000, 20_000, chunk("IDAT", deflateSync(Buffer.alloc(1e5)))).toString("base64");
  const entities = levels((at) => `<!ENTITY e${at} "${`&e${at - 1};`.repeat(9)}">`);
  const groups = levels((at) => `<g id="g${at}">${`<use href="#g${at - 1}"/>`.repeat(9)}</g>`);
  // One pixel of 8 bits, and 100,000 colours.
  const words = [0, 0, 54, 40, 1, 1, 0x80001, 0, 0, 0, 0, 1e5, 0];
  return {
    "long.png": [png(200e6, 1, chunk("IDAT")), /200000000 × 1 pixels, longer than/],
    "scans.jpg": [bytesOf(progressive.subarray(0, -2), ...Array(100).fill(lastScan), [0xff, 0xd9]), /100 passes/],
    "segments.jpg": [bytesOf([0xff, 0xd8], Buffer.alloc(4 * 250_001, segment(0xfe)), progressive.subarray(2)), damaged],
    "frame.tiff": [
      tiff(8, 7, bytesOf([0xff, 0xd8], segment(0xc0, [8], u16(60_000), u16(60_000), [1, 1, 17, 0]), [0xff, 0xda])),
      damaged,
    ],
    "palette.bmp": [
      bytesOf(
        "BM",
        words.flatMap((word) => u32(word).reverse()),
        Buffer.alloc(4e5 + 4),
      ),
      damaged,
    ],
    "picture.svg": [
      svg(`<image width="9" height="9" href="data:image/png;base64,${inner}"/>`),
      /too intricate to draw in 1 GB/,
    ],
    "entities.svg": [svg("<text>&e12;</text>", `<!DOCTYPE svg [<!ENTITY e0 "ha">${entities}]>`), damaged],
    "uses.svg": [svg(`<defs><path id="g0" d="M0 0h1v1"/>${groups}</defs><use href="#g12"/>`), damaged],
    "nested.svg": [svg("<g>".repeat(1e5) + "</g>".repeat(1e5)), damaged],
    "outside.svg": [svg("<text>&a;</text>", '<!DOCTYPE svg [<!ENTITY a SYSTEM "package.json">]>'), damaged],
  };
}
