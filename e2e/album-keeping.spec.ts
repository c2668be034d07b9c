import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import { sidecarWith } from "../src/photo/descriptions/index.ts";
import { button, cardOf, downloaded, markOf, outcomeIn, sample, textOf, withoutModel } from "./testing/album.ts";
import { expect, pick, test } from "./testing/page.ts";

test.beforeEach(({ context }) => withoutModel(context));

const give = (page: Page, files: Record<string, string | Uint8Array>) =>
  pick(
    page,
    "Choose a photo",
    Object.entries(files).map(([name, contents]) => ({ name, mimeType: "", buffer: Buffer.from(contents) })),
  );

async function zipOf(page: Page): Promise<Record<string, string>> {
  const files = Object.entries(unzipSync(await downloaded(page, "Download a zip")));
  return Object.fromEntries(files.map(([name, bytes]) => [name, strFromU8(bytes)]));
}

test("identical photos each keep their own edit", async ({ page }) => {
  const dog = await sample("dog");
  await page.goto("./");
  await give(page, { "a.jpg": dog, "a.txt": "First", "b.jpg": dog, "b.txt": "Second", "c.jpg": dog, "d.jpg": dog });
  for (const stem of "abcd") await textOf(page, `${stem}.jpg`).fill(`Mine for ${stem}`);
  await button(page, "Save…").click();
  expect(await zipOf(page)).toEqual(
    Object.fromEntries([..."abcd"].map((stem) => [`${stem}.txt`, `Mine for ${stem}\n`])),
  );

  await page.reload();
  await button(page, "Continue the album “Photos”").click();
  for (const stem of "abcd") await expect(textOf(page, `${stem}.jpg`)).toHaveValue(`Mine for ${stem}`);
});

test("an edit that went into a zip with a template is still the edit once the zip is unpacked", async ({ page }) => {
  const photos = { "a.jpg": await sample("dog"), "b.jpg": await sample("lake") };
  await page.goto("./");
  await give(page, photos);
  await textOf(page, "a.jpg").fill("Rex.");
  await button(page, "Save…").click();
  await page.getByLabel("Template").fill("ohwx, {caption}");
  await page.getByLabel("For each photo").selectOption("xmp");
  const zip = await zipOf(page);
  expect(zip).toEqual({ "a.xmp": expect.stringContaining(">ohwx, Rex.<") });
  await page.reload();
  await give(page, { ...photos, ...zip });
  await expect(textOf(page, "a.jpg")).toHaveValue("Rex.");
  await expect(markOf(page, "a.jpg")).toHaveText("Edited");
});

test("an edit replaces no description or alt text that its card did not show, unless asked", async ({ page }) => {
  const photos = {
    "hidden.jpg": await sample("dog"),
    "alt.jpg": await sample("lake"),
    "shown.jpg": await sample("street"),
  };
  await page.goto("./");
  await give(page, {
    ...photos,
    "hidden.txt": "tags",
    "hidden.xmp": sidecarWith("Grandad’s dog"),
    "alt.xmp": strFromU8(sidecarWith("For the blind")).replace("For the blind", "Our lake"),
    "shown.xmp": sidecarWith("Our street"),
  });
  for (const name of Object.keys(photos)) await textOf(page, name).fill("Mine");
  await button(page, "Save…").click();
  await page.getByLabel("For each photo").selectOption("xmp");
  expect(await zipOf(page)).toEqual({ "shown.xmp": expect.stringContaining(">Mine<") });
  await expect(outcomeIn(page)).toContainText("the caption “Grandad’s dog” in hidden.xmp would be lost");
  await expect(outcomeIn(page)).toContainText("the alt text “For the blind” in alt.xmp would be lost");

  await page.getByLabel("Replace existing captions").check();
  expect(Object.keys(await zipOf(page))).toEqual(["alt.xmp", "hidden.xmp", "shown.xmp"]);
});

test("with storage full, the album says so, holds the page back, and still gives every edit", async ({
  page,
  baseURL,
}) => {
  await page.goto("./");
  const browser = await page.context().newCDPSession(page);
  await browser.send("Storage.overrideQuotaForOrigin", { origin: new URL(baseURL).origin, quotaSize: 1 });
  await give(page, { "a.jpg": await sample("dog"), "b.jpg": await sample("lake") });
  await expect(cardOf(page, "a.jpg").locator("img")).toBeVisible();
  await textOf(page, "a.jpg").fill("Rex.");
  await expect(page.getByRole("alert")).toContainText("Save your captions before you leave");

  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  await (await asked).dismiss();
  await button(page, "Save…").click();
  expect(await zipOf(page)).toEqual({ "a.txt": "Rex.\n" });
});

test("an album that release 0.1.0 stored opens whole", async ({ page }) => {
  const fixture = JSON.parse(await readFile("src/app/album/fixtures/version-1.json", "utf8"));
  await page.goto("./");
  await page.evaluate(async ({ stores, localStorage: shelf }) => {
    localStorage.setItem("trigate-album", shelf);
    const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const revive = {
      entries: bytesOf,
      thumbnails: (value) => ({ ...value, image: new Blob([bytesOf(value.image)], { type: "image/jpeg" }) }),
    };
    const opening = indexedDB.open("trigate-album", 1);
    opening.onupgradeneeded = () => {
      for (const [name, records] of Object.entries(stores)) {
        const store = opening.result.createObjectStore(name);
        for (const [key, value] of records) store.put(revive[name]?.(value) ?? value, key);
      }
    };
    await new Promise((resolve) => opening.addEventListener("success", resolve));
  }, fixture);

  async function expectCaptions(ofCopy: string) {
    await expect(textOf(page, "dog.jpg")).toHaveValue("Rex.");
    await expect(textOf(page, "copy.jpg")).toHaveValue(ofCopy);
    await expect(textOf(page, "lake.jpg")).toHaveValue("Le lac, où l’on dîne.");
    await expect(textOf(page, "street.jpg")).toHaveValue(fixture.stores.drafts[2][1].text);
    await expect(markOf(page, "street.jpg")).toHaveText("Machine-made");
    await expect(cardOf(page, "street.jpg").locator("img")).toBeVisible();
  }
  await page.reload();
  await button(page, "Continue the album “Photos”").click();
  await expectCaptions("Rex.");
  await textOf(page, "copy.jpg").fill("His twin.");
  await button(page, "Close the album").click();
  const files = Object.entries(fixture.files).map(([name, base64]) => [name, Buffer.from(base64, "base64")]);
  await give(page, Object.fromEntries(files));
  await expectCaptions("His twin.");
});
