import { readFile } from "node:fs/promises";
import sharp from "sharp";
import type { Picture } from "../picture.ts";
import { bytesOf, chunk, u32, withChunk } from "./files-node.ts";

/** A card of four flat quarters, by rows. A printer can make these colours, and no turn or mirror leaves it the same. */
const QUARTERS = [
  [200, 70, 60],
  [70, 160, 90],
  [60, 100, 170],
  [225, 200, 90],
];
const [WIDTH, HEIGHT] = [96, 64];
const quarterAt = (x: number, y: number) => (x < WIDTH / 2 ? 0 : 1) + (y < HEIGHT / 2 ? 0 : 2);

const samples = (quarters: number[][]) =>
  Uint8Array.from(
    Array.from({ length: WIDTH * HEIGHT }, (_, at) => quarters[quarterAt(at % WIDTH, Math.floor(at / WIDTH))]).flat(),
  );
const card = (quarters = QUARTERS) =>
  sharp(samples(quarters), { raw: { width: WIDTH, height: HEIGHT, channels: quarters[0].length as 3 | 4 } });
const greys = (...levels: number[]) => levels.map((level) => [level, level, level]);

/** The colour in the middle of each quarter. */
function quartersOf({ width, height, data }: Picture): number[][] {
  const stride = data.length / (width * height);
  return [0, 1, 2, 3].map((quarter) => {
    const at = stride * (width * (((quarter & 2) + 1) * (height >> 2)) + (2 * (quarter & 1) + 1) * (width >> 2));
    return [data[at], data[at + 1], data[at + 2]];
  });
}

/** Stored so that EXIF orientation `n` sets the card upright: mirrored or not, then turned clockwise. */
const STORED: Record<number, [boolean, number]> = {
  2: [true, 0],
  3: [false, 180],
  4: [true, 180],
  5: [true, 270],
  6: [false, 270],
  7: [true, 90],
  8: [false, 90],
};
async function turned(orientation: number) {
  const [mirrored, angle] = STORED[orientation];
  return sharp(await card().flop(mirrored).png().toBuffer())
    .rotate(angle)
    .withMetadata({ orientation });
}

function bmp(): Buffer {
  const [top, bottom] = [0, 2].map((row) => QUARTERS.slice(row, row + 2).map((colour) => colour.toReversed()));
  const words = [0, 0, 54, 40, WIDTH, HEIGHT, 0x180001, 0, 0, 0, 0, 0, 0];
  return bytesOf(
    "BM",
    words.flatMap((word) => u32(word).reverse()),
    samples([...bottom, ...top]),
  );
}

const svg = (content: string) =>
  Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}">${content}</svg>`);
const RECTANGLES = QUARTERS.map(
  (colour, at) => `<rect x="${48 * (at & 1)}" y="${16 * (at & 2)}" width="48" height="32" fill="rgb(${colour})"/>`,
).join("");

/** Its four bytes a pixel are written as inks, with no profile. */
const plainInks = () => {
  const inks = QUARTERS.map((colour) => {
    const paper = Math.max(...colour);
    return [...colour.map((value) => Math.round(255 - (255 * value) / paper)), 255 - paper];
  });
  return card(inks)
    .tiff({ compression: "none" })
    .toBuffer()
    .then((tiff) => {
      // Photometric interpretation: from RGB to separated. The extra sample's field gets a tag that nothing reads.
      tiff[tiff.indexOf(bytesOf([6, 1, 3, 0, 1, 0, 0, 0, 2])) + 8] = 5;
      tiff[tiff.indexOf(bytesOf([0x52, 1, 3, 0, 1, 0, 0, 0]))] = 0x4f;
      return tiff;
    });
};

const withCodes = async (quarters: number[][], primaries: number, transfer: number) =>
  withChunk(await card(quarters).png().toBuffer(), chunk("cICP", [primaries, transfer, 0, 1]));

export interface Kind {
  file: Buffer;
  /** The sRGB colours that a person should see, and how far from them a lossy format may be. */
  quarters: number[][];
  tolerance: number;
}

/** One small file of each kind that takes a path of its own through either decoder. */
export async function everyKind(): Promise<Record<string, Kind>> {
  const kind = async (file: Buffer | Promise<Buffer>, quarters = QUARTERS, tolerance = 4) => ({
    file: await file,
    quarters,
    tolerance,
  });
  const fixture = (name: string) => readFile(new URL(`./fixtures/${name}`, import.meta.url));
  const cmyk = () => card().withIccProfile("cmyk").toColourspace("cmyk");
  const deep = () => card().toColourspace("rgb16").withIccProfile("p3");
  const logo = (level: number) => card([[level, level, level, 255], ...Array(3).fill([0, 0, 0, 0])]);
  const inks = await plainInks();
  const p3 = quartersOf({
    width: WIDTH,
    height: HEIGHT,
    data: await sharp(await card().withIccProfile("p3").png().toBuffer(), { ignoreIcc: true })
      .raw()
      .toBuffer(),
  });

  const kinds: Record<string, Promise<Kind>> = {
    "plain.jpg": kind(card().jpeg({ quality: 95 }).toBuffer()),
    "p3.jpg": kind(card().withIccProfile("p3").jpeg({ quality: 95 }).toBuffer()),
    "cmyk-profile.jpg": kind(cmyk().jpeg({ quality: 95 }).toBuffer(), QUARTERS, 30),
    "cmyk-plain.jpg": kind(fixture("cmyk.jpg")),
    "deep-p3.png": kind(deep().png().toBuffer()),
    "p3-codes.png": kind(withCodes(p3, 12, 13)),
    "p3-codes.avif": kind(fixture("p3-codes.avif")),
    // BT.2408 puts 18% grey at 38% of HLG's range and of PQ's; its 26 nits are 13% of white, which sRGB writes as 100.
    "hlg.png": kind(withCodes(greys(0, 97, 97, 0), 9, 18), greys(0, 100, 100, 0)),
    "pq.png": kind(withCodes(greys(0, 97, 97, 255), 9, 16), greys(0, 100, 100, 255)),
    "linear.png": kind(
      withChunk(
        await card(greys(0, 55, 128, 255))
          .png()
          .toBuffer(),
        chunk("gAMA", u32(100_000)),
      ),
      greys(0, 128, 188, 255),
    ),
    "white-logo.png": kind(logo(255).png().toBuffer(), greys(255, 48, 48, 48)),
    "white-logo.gif": kind(logo(255).gif().toBuffer(), greys(255, 48, 48, 48)),
    "black-logo.webp": kind(logo(0).webp({ lossless: true }).toBuffer(), greys(0, 255, 255, 255)),
    "black-logo.tiff": kind(logo(0).tiff({ compression: "lzw" }).toBuffer(), greys(0, 255, 255, 255)),
    "white-logo.svg": kind(svg('<path d="M0 0h48v32H0" fill="#fff"/>'), greys(255, 48, 48, 48)),
    "plain.svg": kind(svg(RECTANGLES)),
    "plain.avif": kind(card().avif({ quality: 90, effort: 0 }).toBuffer()),
    "plain.bmp": kind(bmp()),
    "turned.jxl": kind(fixture("turned.jxl")),
    "turned-p3.heic": kind(fixture("turned-p3.heic")),
    "jpeg.tiff": kind(card().tiff({ quality: 95 }).toBuffer()),
    "big-tiled.tiff": kind(card().tiff({ bigtiff: true, tile: true, compression: "deflate" }).toBuffer()),
    "deep-p3.tiff": kind(deep().tiff({ compression: "lzw" }).toBuffer()),
    "fax.tiff": kind(
      card(greys(0, 255, 255, 255))
        .toColourspace("b-w")
        .tiff({ compression: "ccittfax4", bitdepth: 1 })
        .toBuffer(),
      greys(0, 255, 255, 255),
    ),
    "cmyk-profile.tiff": kind(cmyk().tiff({ compression: "packbits" }).toBuffer(), QUARTERS, 30),
    "cmyk-plain.tiff": kind(inks),
    "turned.jpg": kind((await turned(6)).jpeg({ quality: 95 }).toBuffer()),
    "turned.png": kind((await turned(6)).png().toBuffer()),
    "turned.avif": kind((await turned(6)).avif({ quality: 90, effort: 0 }).toBuffer()),
    "turned.tiff": kind((await turned(5)).tiff({ compression: "none" }).toBuffer()),
  };
  for (const orientation of Object.keys(STORED).map(Number)) {
    kinds[`turned-${orientation}.webp`] = kind((await turned(orientation)).webp({ lossless: true }).toBuffer());
  }
  return Object.fromEntries(await Promise.all(Object.entries(kinds).map(async ([name, made]) => [name, await made])));
}

/** The largest difference in any channel between a picture's quarters and those that it should have. */
export function errorOf(picture: Picture, { quarters }: Kind): number {
  const seen = quartersOf(picture).flat();
  return Math.max(...quarters.flat().map((value, at) => Math.abs(value - seen[at])));
}
