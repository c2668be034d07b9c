import { readFile } from "node:fs/promises";
import { deflateSync } from "node:zlib";
import type { Page } from "@playwright/test";
import sharp from "sharp";
import { decodePhoto } from "../src/photo/decode-node.ts";
import type { Picture } from "../src/photo/picture.ts";
import { resample } from "../src/photo/resample.ts";
import { bombs, ENDLESS_SVG, tiff } from "../src/photo/testing/bombs-node.ts";
import { errorOf, everyKind } from "../src/photo/testing/kinds-node.ts";
import { ABOUT_A_DOG, captionIn, DOG, expect, pick, prepareWorkers, STREET, test } from "./testing/page.ts";

const kinds = await everyKind();

const choose = (page: Page, name: string, buffer: Buffer) =>
  pick(page, "Choose a photo", { name, mimeType: "", buffer });

/** Opens the page with no model, and gives a function from a file to the pixels that a model would get. */
async function openToDecode(page: Page) {
  await page.route("**/models/**/*.bin", () => {});
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor(url: URL, options: WorkerOptions) {
        super(url, options);
        this.addEventListener("message", ({ data }) => data.value?.preview && Object.assign(window, data.value));
      }
    };
  });
  await page.goto("./?backend=cpu");
  return async (name: string, file: Buffer): Promise<Picture> => {
    await choose(page, name, file);
    await expect(page.getByTestId("photo")).toHaveText(name);
    return page.evaluate("picture");
  };
}

async function differenceFromCommand(picture: Picture, file: Buffer) {
  const [seen, expected] = [resample(picture, 224), resample(await decodePhoto(file), 224)];
  return seen.reduce((sum, value, at) => sum + Math.abs(value - expected[at]), 0) / seen.length;
}

test("every kind of file comes out upright and in its colours, as in the command", async ({ page }) => {
  const decode = await openToDecode(page);
  for (const [name, kind] of Object.entries(kinds)) {
    const picture = await decode(name, kind.file);
    expect.soft(errorOf(picture, kind), name).toBeLessThanOrEqual(kind.tolerance);
    expect.soft(await differenceFromCommand(picture, kind.file), name).toBeLessThan(2);
  }
});

test("a detailed photo of any shape is shrunk as in the command, and shown in that shape", async ({ page }) => {
  const street = () => sharp(STREET);
  const lines = Array.from({ length: 40 }, (_, line) => `<path d="M0 ${13 * line}l935 20" stroke="#000"/>`).join("");
  const files = {
    "small.jpg": await readFile(STREET),
    "large-sideways.jpg": await street().resize(3000).withMetadata({ orientation: 6 }).jpeg().toBuffer(),
    "large-sideways.tiff": await street().resize(2600).withMetadata({ orientation: 8 }).tiff().toBuffer(),
    "see-through.png": await street().ensureAlpha(0.4).png().toBuffer(),
    "large-white-logo.png": await sharp(kinds["white-logo.png"].file).resize(2600).toBuffer(),
    "strip.webp": await street().resize(2000, 100).webp().toBuffer(),
    "fine-lines.png": await sharp(Buffer.from(`<svg width="935" height="534">${lines}</svg>`))
      .png()
      .toBuffer(),
  };
  const decode = await openToDecode(page);
  for (const [name, file] of Object.entries(files)) {
    expect.soft(await differenceFromCommand(await decode(name, file), file), name).toBeLessThan(2);
    const { width, height } = (await sharp(file).metadata()).autoOrient;
    const box = await page.getByTestId("photo").locator("img").boundingBox();
    expect(box.width / box.height / (width / height), name).toBeCloseTo(1, 1);
  }
});

const BROWSERS = {
  "never whole": `{ const real = createImageBitmap;
    self.createImageBitmap = (source, ...rest) => source.size ? Promise.reject() : real(source, ...rest); }`,
  "whole, with no ImageDecoder as in Safari": "delete self.ImageDecoder",
};
for (const [how, script] of Object.entries(BROWSERS)) {
  test(`a large JPEG comes out as in the command, decoded ${how}`, async ({ page }) => {
    const large = (file: Buffer | string) => sharp(file).resize(2603, 1201, { fit: "fill" });
    const [card, street] = [await large(kinds["plain.jpg"].file).toBuffer(), await large(STREET).toBuffer()];
    const files = {
      "p3.jpg": sharp(card).withIccProfile("p3"),
      "inks.jpg": sharp(card).toColourspace("cmyk"),
      "grey.jpg": sharp(street).toColourspace("b-w"),
      "progressive.jpg": sharp(street).jpeg({ progressive: true }),
      "eighth.jpg": sharp(STREET)
        .resize(10_241, 4490, { fit: "fill", kernel: "nearest" })
        .jpeg({ optimiseCoding: false }),
      ...Object.fromEntries(
        [2, 3, 5, 6].map((orientation) => [`${orientation}.jpg`, sharp(card).withMetadata({ orientation })]),
      ),
    };
    await prepareWorkers(page, script);
    const decode = await openToDecode(page);
    for (const [name, image] of Object.entries(files)) {
      const file = await image.toBuffer();
      expect.soft(await differenceFromCommand(await decode(name, file), file), name).toBeLessThan(2);
      const { width, height } = (await sharp(file).metadata()).autoOrient;
      expect.soft(await page.evaluate("aspectRatio"), name).toBeCloseTo(width / height, 1);
    }
    await choose(page, "half.jpg", street.subarray(0, street.length >> 1));
    await expect(page.getByRole("alert")).toContainText("“half.jpg” is damaged, cut short");
  });
}

test("a large JPEG whose orientation the browser ignores is not stretched", async ({ page }) => {
  const jpeg = await sharp(STREET).resize(2603, 1201, { fit: "fill" }).toBuffer();
  const decode = await openToDecode(page);
  // The field's type, count and value.
  const fields = { "nine.jpg": "0003 00000001 00090000", "four-bytes.jpg": "0004 00000001 00000006" };
  for (const [name, field] of Object.entries(fields)) {
    const exif = `ffe10022 457869660000 4d4d002a00000008 0001 0112 ${field} 00000000`.replaceAll(" ", "");
    await decode(name, Buffer.concat([jpeg.subarray(0, 2), Buffer.from(exif, "hex"), jpeg.subarray(2)]));
    expect.soft(await page.evaluate("aspectRatio"), name).toBeCloseTo(2603 / 1201, 1);
  }
});

test("a rare decoder is fetched when it is needed, and again if that failed", async ({ page, context, requests }) => {
  const decode = await openToDecode(page);
  const fetched = () => new Set(requests.flatMap((request) => /heif|jxl|utif|lcms|svg-|arimo/.exec(request) ?? []));
  await decode("dog.jpg", await readFile(DOG));
  expect(fetched()).toEqual(new Set());

  const jxl = kinds["turned.jxl"];
  await context.route("**/jxl-*.js", (route) => route.abort(), { times: 1 });
  await choose(page, "card.jxl", jxl.file);
  await expect(page.getByRole("alert")).toContainText("The decoder for JPEG XL could not be downloaded");
  expect(errorOf(await decode("card.jxl", jxl.file), jxl)).toBeLessThanOrEqual(jxl.tolerance);
  expect(fetched()).toEqual(new Set(["jxl"]));
});

test("an SVG is captioned, and runs and fetches nothing", async ({ page, baseURL, requests }) => {
  const probe = `${baseURL}probe`;
  const dog = (await readFile(DOG)).toString("base64");
  const svg = `<?xml-stylesheet href="${probe}.css"?>
    <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9" onload="fetch('${probe}')">
      <script>fetch("${probe}")</script><style>@import url(${probe}.css);</style>
      <image href="${probe}.png" width="9" height="9"/><use href="${probe}.svg#a"/>
      <foreignObject><iframe xmlns="http://www.w3.org/1999/xhtml" src="${probe}.html"/></foreignObject>
      <image href="data:image/jpeg;base64,${dog}" width="9" height="9" preserveAspectRatio="none"/>
    </svg>`;
  await page.goto("./?backend=cpu");
  await choose(page, "dog.svg", Buffer.from(svg));
  await expect(captionIn(page)).toHaveText(ABOUT_A_DOG);
  expect(requests.filter((request) => request.includes("probe"))).toEqual([]);
});

test("a bomb, half a file and a picture from another tab each get their message", async ({ page, baseURL }) => {
  await openToDecode(page);
  const bomb = Buffer.from(kinds["white-logo.gif"].file).fill(255, 6, 10);
  await choose(page, "bomb.gif", bomb);
  await expect(page.getByRole("alert")).toContainText(
    "“bomb.gif” is 65535 × 65535 pixels, more than the 100 megapixels",
  );
  for (const name of ["plain.jpg", "turned-p3.heic", "turned.tiff"]) {
    await choose(page, name, kinds[name].file.subarray(0, -kinds[name].file.length >> 2));
    await expect(page.getByRole("alert")).toContainText(`“${name}” is damaged, cut short`);
  }

  const dataTransfer = await page.evaluateHandle((address) => {
    const transfer = new DataTransfer();
    transfer.setData("text/uri-list", address);
    return transfer;
  }, `${baseURL}samples/dog.jpg`);
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(page.getByRole("alert")).toContainText("That is only an address");
});

test("a file that unpacks without end is refused, and spoils no later one", async ({ page }) => {
  const decode = await openToDecode(page);
  // Each twelve bits lengthen the first line by 2,560 pixels.
  const fax = Buffer.alloc(3e6, Buffer.of(0x01, 0xf0, 0x1f));
  // A browser ignores a BMP's surplus colours.
  const { "palette.bmp": _, ...shared } = await bombs();
  const files = {
    ...shared,
    "fax.tiff": [tiff(8, 2, fax, 1), /damaged/],
    "zstd.tiff": [tiff(8, 50_000, Buffer.alloc(64)), /a kind of TIFF that cannot be read/],
  } as const;
  for (const [name, [file, refusal]] of Object.entries(files)) {
    await choose(page, name, file);
    await expect(page.getByRole("alert")).toContainText(name);
    await expect(page.getByRole("alert")).toContainText(refusal);
  }
  expect(errorOf(await decode("plain.svg", kinds["plain.svg"].file), kinds["plain.svg"])).toBeLessThan(5);
  const { data } = await decode("long-strip.tiff", tiff(8, 8, deflateSync(Buffer.alloc(1e7, 99))));
  expect(data[0]).toBe(99);
});

test("an SVG that never ends is stopped", async ({ page }) => {
  await prepareWorkers(page, "{ const real = setInterval; self.setInterval = (tick, ms) => real(tick, ms / 20); }");
  await openToDecode(page);
  await choose(page, "endless.svg", ENDLESS_SVG);
  await expect(page.getByRole("alert")).toContainText("“endless.svg” is too intricate to read in 20 seconds");
});
