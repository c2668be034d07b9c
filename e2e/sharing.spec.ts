import { readFile } from "node:fs/promises";
import type { FrameLocator, Page } from "@playwright/test";
import sharp from "sharp";
import { writeLink } from "../src/app/share/link.ts";
import { onlyModel } from "./testing/album.ts";
import {
  ABOUT_A_DOG,
  captionIn,
  clickSample,
  DOG,
  expect,
  expectAccessible,
  expectComputed,
  expectDrawn,
  pick,
  test,
  wordsIn,
} from "./testing/page.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const FIXTURES = JSON.parse(await readFile("src/app/share/fixtures/version-1.json", "utf8"));
const SHORT_LINKS = JSON.parse(await readFile("src/app/share/fixtures/short-links.json", "utf8"));
const gatesIn = (page: Page | FrameLocator) => page.getByTestId("gate").locator(".value");
const modelFiles = (requests: string[]) => requests.filter((request) => /\.bin$|manifest\.json$/.test(request));

async function share(page: Page): Promise<string> {
  await page.getByRole("button", { name: "Share a link" }).click();
  await expect(page.getByRole("dialog", { name: "Link copied" })).toBeVisible();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** The brightness of every tile's veil, pixel by pixel. */
const veilsIn = (page: Page) =>
  page
    .getByTestId("tile")
    .locator("canvas")
    .evaluateAll((canvases: HTMLCanvasElement[]) =>
      canvases.flatMap((canvas) => [...canvas.getContext("2d").getImageData(0, 28, 56, 1).data]),
    );

/** Opens the link in another tab, which must show what `page` does without asking for a model. */
async function receive(page: Page, link: string, requests: string[]): Promise<Page> {
  const before = modelFiles(requests).length;
  const other = await page.context().newPage();
  await other.goto(link);
  await expect(captionIn(other)).toHaveText(await captionIn(page).textContent());
  await expect(other.getByText("Shared caption")).toBeVisible();
  await Promise.all([page, other].map(expectDrawn));
  await expect(gatesIn(other)).toHaveText(await gatesIn(page).allTextContents());
  const [sent, received] = [await veilsIn(page), await veilsIn(other)];
  expect(received).toHaveLength(sent.length);
  expect(sent.reduce((sum, value, at) => sum + Math.abs(value - received[at]), 0) / sent.length).toBeLessThan(6);
  expect(modelFiles(requests)).toHaveLength(before);
  return other;
}

test("samples can be explored while the model downloads, and are then computed", async ({ page, context }) => {
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await onlyModel(page);
  await context.route("**/*.bin", (route) => released.then(() => route.continue()));
  await page.goto("./");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await clickSample(page, "Dog");
  await expect(captionIn(page)).toHaveText(ABOUT_A_DOG);
  await expect(page.getByText(/^Precomputed/)).toBeVisible();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(page.getByTestId("tile")).toHaveCount(await wordsIn(page).count());
  await expectAccessible(page);

  release();
  await expectComputed(page);
  await expect(page.getByText(/^Precomputed/)).toBeHidden();
  await expect(captionIn(page)).toHaveText(ABOUT_A_DOG);
});

test("every sample's link is short, and shows the same caption and word with no model", async ({ page, requests }) => {
  await page.goto("./");
  await expect(page.getByText("Ready", { exact: true })).toBeVisible();
  expect(requests.filter((request) => request.includes("/links/"))).toEqual([]);
  let link: string;
  for (const sample of await page.getByRole("button", { name: /^Sample:/ }).all()) {
    await sample.click();
    await expect(sample).toHaveAttribute("aria-current", "true");
    await expectComputed(page);
    await wordsIn(page).nth(1).click();
    link = await share(page);
    expect(link.length, link).toBeLessThan(200);
    await page.keyboard.press("Escape");
  }
  const other = await receive(page, link, requests);
  await expect(wordsIn(other).nth(1)).toHaveAttribute("aria-pressed", "true");
  expect(await share(other)).toBe(link);
  await other.keyboard.press("Escape");
  await other.getByRole("button", { name: /^Recompute/ }).click();
  await expectComputed(other);
  await expect(other.getByText("Shared caption")).toBeHidden();
});

test("a link to one's own photo holds a small copy and no metadata, and says so", async ({ page, requests }) => {
  const buffer = await sharp(DOG)
    .withExif({ IFD0: { Artist: "Secret" } })
    .withIccProfile("p3")
    .jpeg()
    .toBuffer();
  await onlyModel(page);
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto("./");
  await pick(page, "Choose a photo", { name: "Secret.jpg", mimeType: "image/jpeg", buffer });
  await expectComputed(page);
  const link = await share(page);
  await expect(page.getByRole("dialog")).toContainText("copy of your photo is inside the link");
  await expectAccessible(page);
  expect(link.length).toBeLessThanOrEqual(4000);
  expect(link).not.toContain("Secret");
  const picture = Buffer.from(new URLSearchParams(new URL(link).hash).get("p"), "base64url");
  const { width, exif, icc, xmp } = await sharp(picture).metadata();
  expect([width >= 96, exif, icc, xmp]).toEqual([true, undefined, undefined, undefined]);

  const other = await receive(page, link, requests);
  await expectAccessible(other);
  await other.getByRole("button", { name: /^Recompute/ }).click();
  await expect(other.getByText("Recomputed from the small copy")).toBeVisible();
  await expect(captionIn(other)).toHaveText(ABOUT_A_DOG);
  await clickSample(other, "Lake");
  await expect(other).not.toHaveURL(/#/);
});

test("links of version 1 open in another site's frame, one after another", async ({ page, baseURL, requests }) => {
  await page.setContent('<iframe title="Lesson" width="900" height="700"></iframe>');
  const frame = page.frameLocator("iframe");
  for (const { fragment, text, selected } of FIXTURES) {
    await page.locator("iframe").evaluate((element, src) => element.setAttribute("src", src), `${baseURL}#${fragment}`);
    await expect(frame.getByTestId("caption")).toHaveText(text);
    await expect(gatesIn(frame)).toHaveCount(text.split(" ").length);
    await expect(frame.getByTestId("caption").getByRole("button").nth(selected)).toHaveAttribute(
      "aria-pressed",
      "true",
    );
  }
  expect(modelFiles(requests)).toEqual([]);
});

test("a link brings its model, steering and experiment to the recomputing, and to no other photo", async ({ page }) => {
  const { fragment, settings } = FIXTURES.find(({ settings }) => settings?.startWith);
  await page.goto(`./#${fragment}`);
  await page.getByRole("button", { name: /^Recompute/ }).click();
  await expectComputed(page);
  await expect(captionIn(page)).toHaveText(new RegExp(`^${settings.startWith}`, "i"));
  expect(new Set(await gatesIn(page).allTextContents())).toEqual(new Set([settings.gate.toFixed(2)]));
  const again = new URLSearchParams(new URL(await share(page)).hash);
  expect(again.get("m")).toBe("flickr8k");

  await page.keyboard.press("Escape");
  await clickSample(page, "Lake");
  await expect(page.getByRole("button", { name: /^Undo/ })).toHaveCount(0);
});

test("the short links of every revision open whole, whatever the site's models are now", async ({ page, requests }) => {
  await onlyModel(page, "m-rnn");
  for (const { fragment, text } of SHORT_LINKS.filter(({ fragment }) => !fragment.includes("m=m-rnn"))) {
    await page.goto(`./#${fragment}`);
    await expect(captionIn(page)).toHaveText(text);
    await expect(gatesIn(page)).toHaveCount(text.split(" ").length);
    await expect(page.getByTestId("tile").locator("canvas")).toHaveCount(text.split(" ").length);
    await expect(page.getByTestId("given")).not.toContainText("missing");
  }
  expect(modelFiles(requests)).toEqual([]);
});

test("a short link shows what it can, and says why, while the site's part is out of reach", async ({ page }) => {
  await page.route("**/links/*", (route) => route.abort());
  const { fragment, text } = FIXTURES.find(({ fragment }) => fragment.includes("&r="));
  await page.goto(`./#${fragment}`);
  await expect(captionIn(page)).toHaveText(text);
  await expect(page.getByTestId("given")).toContainText(/attention is missing.*could not be downloaded/);
  await expect(gatesIn(page)).toHaveCount(text.split(" ").length);
  await expect(page.getByTestId("tile")).toHaveCount(0);

  const bare = SHORT_LINKS.find(({ fragment }) => !fragment.includes("&n="));
  await page.goto(`./#${bare.fragment}`);
  await expect(page.getByRole("alert")).toContainText(
    `could not be downloaded from this site. Its caption was “${bare.text}”`,
  );
});

test("markup in any part of a link stays text, and a long word stays on a phone's screen", async ({ page }) => {
  const markup = "\"'><img/src=x/data-forged/onerror=alert(1)>`&amp;";
  const long = "w".repeat(300);
  const fragment = writeLink({
    model: markup,
    photo: "dog",
    words: [markup, long],
    numbers: { score: -1, logProbability: -1, probabilities: [0.5, 0.5], gates: [0.5, 0.5] },
    attention: { grid: [1, 1], maps: [[1], [1]] },
    selected: 0,
    extras: {
      settings: { startWith: markup, never: [markup], mention: [long], sentence: markup, panel: "steer" },
      unknown: [0, 1],
      runnersUp: [markup, long].map((word) => ({ word, probability: 0.1 })),
    },
  });
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto(`./#${fragment}`);
  for (const part of ["caption", "given", "runners-up", "likelihood"]) {
    await expect(page.getByTestId(part)).toContainText(markup);
  }
  await expect(page.getByLabel("Start with")).toHaveValue(markup);
  await expect(page.getByRole("list", { name: "Settings in force" })).toContainText(markup);
  await expect(page.locator("img[src^=x]")).toHaveCount(0);
  await expectAccessible(page);

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save as SVG" }).click();
  const svg = await readFile(await (await download).path(), "utf8");
  expect(svg).toContain("&lt;img/src=x");
  expect(svg).not.toContain("<img");
});

test("a link that was cut off is explained, and the page carries on", async ({ page }) => {
  await page.goto(`./#${FIXTURES[0].fragment.slice(0, -20)}`);
  await expect(page.getByRole("alert")).toContainText("cut short or altered");
  await clickSample(page, "Dog");
  await expectComputed(page);
});

test("the figure saves as PNG and SVG, and its numbers as JSON", async ({ page }) => {
  const { fragment, text } = FIXTURES.find(({ text }) => text.includes("<"));
  await page.goto(`./#${fragment}`);
  async function saved(format: string) {
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: `Save as ${format}` }).click();
    expect((await download).suggestedFilename()).toMatch(new RegExp(`-trigate\\.${format}$`, "i"));
    return readFile(await (await download).path());
  }
  const numbers = JSON.parse((await saved("JSON")).toString());
  expect(numbers).toMatchObject({ format: "trigate-figure", version: 1, origin: "shared", text, grid: [14, 14] });
  await expect(gatesIn(page)).toHaveText(numbers.words.map(({ gate }) => gate.toFixed(2)));
  expect(numbers.words[0].attention).toHaveLength(14 * 14);

  // librsvg is a second reader of the SVG, and must draw what Chromium drew for the PNG.
  const [svg, png] = [await saved("SVG"), await saved("PNG")];
  expect(svg.toString()).toContain("&lt;");
  const [drawn, expected] = await Promise.all(
    [await sharp(svg).png().toBuffer(), png].map((file) =>
      sharp(file).resize(120, 60, { fit: "fill" }).removeAlpha().raw().toBuffer(),
    ),
  );
  expect(drawn.reduce((sum, value, at) => sum + Math.abs(value - expected[at]), 0) / drawn.length).toBeLessThan(4);
  expect((await sharp(png).stats()).channels[0].stdev).toBeGreaterThan(30);
});
