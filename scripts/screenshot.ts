// Retakes docs/screenshot.png from the built site: node scripts/screenshot.ts [--sample NAME] [--word N] [--backend B]
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import sharp from "sharp";
import { build } from "vite";
import { chromiumOptions } from "./chromium.ts";
import { serveBuiltSite } from "./site.ts";

const { sample, word, backend } = parseArgs({
  options: {
    sample: { type: "string", default: "Street" },
    word: { type: "string", default: "3" },
    backend: { type: "string" },
  },
}).values;

await build({ logLevel: "warn" });
const site = await serveBuiltSite({ isolated: true });
const browser = await chromium.launch(chromiumOptions());
try {
  const page = await browser.newPage({ viewport: { width: 1200, height: 1100 }, deviceScaleFactor: 1.5 });
  page.setDefaultTimeout(180_000);
  await page.goto(backend ? `${site.url}?backend=${backend}` : site.url);
  await page.getByRole("button", { name: `Sample: ${sample}` }).click();
  await page.getByTestId("backend").waitFor();
  await page
    .getByTestId("caption")
    .getByRole("button")
    .nth(Number(word) - 1)
    .click();

  const pane = await page.getByTestId("pane").evaluate((element) => element.getBoundingClientRect().bottom);
  const picture = await page.screenshot({
    clip: { x: 0, y: 0, width: 1200, height: pane + 28 },
    animations: "disabled",
  });
  await sharp(picture).png({ compressionLevel: 9, adaptiveFiltering: true }).toFile("docs/screenshot.png");
} finally {
  await browser.close();
  await site.close();
}
