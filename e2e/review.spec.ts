import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { unzipSync } from "fflate";
import sharp from "sharp";
import { start } from "../src/cli/testing/run.ts";
import { embedDescription, readDescriptions } from "../src/photo/descriptions/index.ts";
import {
  button,
  cardOf,
  downloaded,
  folderWith,
  markOf,
  outcomeIn,
  sample,
  summaryIn,
  textOf,
  withoutModel,
} from "./testing/album.ts";
import { expect, test } from "./testing/page.ts";

test("trigate review saves each edit to the disk, and says when it cannot", async ({ browser }) => {
  const folder = await folderWith({
    "a b/#1 é.jpg": await sample("dog"),
    "lake.jpg": await sample("lake"),
    "lake.txt": "Our lake.\n",
  });
  const onDisk = (name: string) => readFile(path.join(folder, name), "utf8").catch(() => undefined);
  const command = start(["review", folder, "--no-open", "--port", "0"]);
  // A context of its own, since this page is served from elsewhere and does write.
  const page = await browser.newPage();
  try {
    await page.goto(String((await once(command.stdout, "data"))[0]).trim());
    await expect(markOf(page, "a b/#1 é.jpg")).toHaveText(/Machine-made|Unsure/);
    const draft = await textOf(page, "a b/#1 é.jpg").inputValue();
    expect(await onDisk("a b/#1 é.txt")).toBeUndefined();
    await button(page, "Accept the caption of a b/#1 é.jpg").click();
    await expect(markOf(page, "a b/#1 é.jpg")).toHaveText("Accepted, saved");
    expect(await onDisk("a b/#1 é.txt")).toBe(`${draft}\n`);
    await page.keyboard.press("ControlOrMeta+Z");
    await expect.poll(() => onDisk("a b/#1 é.txt")).toBeUndefined();
    await page.keyboard.press("ControlOrMeta+Shift+Z");
    await expect.poll(() => onDisk("a b/#1 é.txt")).toBe(`${draft}\n`);

    const lake = textOf(page, "lake.jpg");
    await lake.fill("Leur lac.");
    await lake.press("Enter");
    await expect.poll(() => onDisk("lake.txt")).toBe("Leur lac.\n");
    await page.keyboard.press("ControlOrMeta+Z");
    await expect.poll(() => onDisk("lake.txt")).toBe("Our lake.\n");
    await expect(lake).toHaveValue("Our lake.");

    await writeFile(path.join(folder, "lake.txt"), "From an editor.\n");
    await lake.fill("From the page.");
    await lake.press("Enter");
    await expect(cardOf(page, "lake.jpg")).toContainText("Your text was “From the page.”");
    expect(await onDisk("lake.txt")).toBe("From an editor.\n");
    await button(page, "More about lake.jpg").click();
    await page.getByRole("button", { name: /^Use.*From the page/ }).click();
    await expect.poll(() => onDisk("lake.txt")).toBe("From the page.\n");
    await page.keyboard.press("Escape");

    command.kill("SIGINT");
    expect(await once(command, "close")).toEqual([0, null]);
    await lake.fill("Too late.");
    await lake.press("Enter");
    await expect(cardOf(page, "lake.jpg")).toContainText("Not saved: “trigate review” has stopped");
    await expect(lake).toHaveValue("Too late.");
  } finally {
    command.kill();
    await page.context().close();
  }
});

test("two tabs take turns at one photo, and neither's edit is lost", async ({ browser }) => {
  const folder = await folderWith({ "a.jpg": await sample("dog"), "copy.jpg": await sample("dog") });
  const inside = async (name: string) => (await readDescriptions(await readFile(path.join(folder, name))))[0]?.text;
  const command = start(["review", folder, "--write", "embed", "--no-open", "--port", "0"]);
  const context = await browser.newContext({ serviceWorkers: "block" });
  try {
    await withoutModel(context);
    const address = String((await once(command.stdout, "data"))[0]).trim();
    const tabs = [await context.newPage(), await context.newPage()];
    async function expectEverywhere(text: string) {
      await expect.poll(() => inside("a.jpg")).toBe(text);
      for (const tab of tabs) {
        await expect(textOf(tab, "a.jpg")).toHaveValue(text);
        await expect(markOf(tab, "a.jpg")).toHaveText("Edited, saved");
        await expect(textOf(tab, "copy.jpg")).toHaveValue("");
      }
    }
    for (const tab of tabs) await tab.goto(address);
    for (const tab of tabs) await expect(textOf(tab, "a.jpg")).toBeVisible();
    for (const [at, text] of ["One.", "Two.", "Three.", "Four."].entries()) {
      await textOf(tabs[at % 2], "a.jpg").fill(text);
      await textOf(tabs[at % 2], "a.jpg").press("Escape");
      await expectEverywhere(text);
    }
    await tabs[0].getByRole("button", { name: /^Undo/ }).click();
    await expectEverywhere("Two.");
    await tabs[0].getByRole("button", { name: /^Redo/ }).click();
    await expectEverywhere("Four.");
    expect(await inside("copy.jpg")).toBeUndefined();
  } finally {
    command.kill();
    await context.close();
  }
});

test("undo puts back all that an edit replaced in a photo, and no newer caption is undone unseen", async ({
  browser,
}) => {
  const languages = '<rdf:li xml:lang="x-default">Rex</rdf:li><rdf:li xml:lang="en">Rex</rdf:li>';
  const packet = (attribute = "") =>
    Buffer.from(
      `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description rdf:about="" ${attribute}
        xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:i="http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/">
      <dc:description><rdf:Alt>${languages}</rdf:Alt></dc:description></rdf:Description></rdf:RDF>`,
    );
  const folder = await folderWith({
    "a.jpg": embedDescription(await sample("dog"), packet()),
    "b.jpg": embedDescription(await sample("lake"), packet('i:AltTextAccessibility="A collie"')),
  });
  const bytesOf = (name: string) => readFile(path.join(folder, name));
  const inside = async (name: string) => (await readDescriptions(await bytesOf(name))).map(({ text }) => text);
  const command = start(["review", folder, "--write", "embed", "--no-open", "--port", "0"]);
  const context = await browser.newContext({ serviceWorkers: "block" });
  try {
    await withoutModel(context);
    const page = await context.newPage();
    await page.goto(String((await once(command.stdout, "data"))[0]).trim());
    const travel = (name: RegExp) => page.getByRole("button", { name }).click();
    async function edit(name: string, text: string) {
      await textOf(page, name).fill(text);
      await textOf(page, name).press("Escape");
    }

    await expect(textOf(page, "a.jpg")).toHaveValue("Rex");
    for (const text of ["One.", "Two."]) await edit("a.jpg", text);
    await expect.poll(() => inside("a.jpg")).toEqual(["Two.", "Two."]);
    for (const name of [/^Undo/, /^Undo/, /^Redo/, /^Undo/]) await travel(name);
    await expect.poll(() => inside("a.jpg")).toEqual(["Rex"]);

    await edit("b.jpg", "Mine.");
    await expect(cardOf(page, "b.jpg")).toContainText("the alt text “A collie” in b.jpg would be lost");
    expect(String(await bytesOf("a.jpg"))).toContain(languages);
    await button(page, "Save…").click();
    await page.getByLabel("For each photo").selectOption("embed");
    await page.getByLabel("Replace existing captions").check();
    await page
      .getByRole("dialog")
      .getByRole("button", { name: /^Write/ })
      .click();
    await expect.poll(() => inside("b.jpg")).toEqual(["Mine.", "Mine."]);
    await page.keyboard.press("Escape");
    await travel(/^Undo/);
    await expect.poll(() => inside("b.jpg")).toEqual(["Rex", "A collie"]);

    await edit("a.jpg", "Three.");
    await expect(markOf(page, "a.jpg")).toHaveText("Edited, saved");
    await expect.poll(() => inside("a.jpg")).toEqual(["Three.", "Three."]);
    await writeFile(path.join(folder, "a.jpg"), embedDescription(await bytesOf("a.jpg"), "From an editor."));
    await travel(/^Undo/);
    await expect(cardOf(page, "a.jpg")).toContainText("was changed by something else");
    expect(await inside("a.jpg")).toContain("From an editor.");
  } finally {
    command.kill();
    await context.close();
  }
});

test("undo leaves another program's caption in a photo whose card shows a text file's", async ({ browser }) => {
  const folder = await folderWith({ "a.jpg": await sample("dog"), "a.txt": "Rex" });
  const photo = path.join(folder, "a.jpg");
  const inside = async () => (await readDescriptions(await readFile(photo))).at(0)?.text;
  const command = start(["review", folder, "--write", "embed", "--no-open", "--port", "0"]);
  const context = await browser.newContext({ serviceWorkers: "block" });
  try {
    await withoutModel(context);
    const page = await context.newPage();
    await page.goto(String((await once(command.stdout, "data"))[0]).trim());
    await expect(textOf(page, "a.jpg")).toHaveValue("Rex");
    await textOf(page, "a.jpg").fill("Mine.");
    await textOf(page, "a.jpg").press("Escape");
    await expect.poll(inside).toBe("Mine.");
    await expect(markOf(page, "a.jpg")).toHaveText("Edited, saved");

    await writeFile(photo, embedDescription(await readFile(photo), "From an editor."));
    await page.getByRole("button", { name: /^Undo/ }).click();
    await expect(cardOf(page, "a.jpg")).toContainText("was changed by something else");
    expect(await inside()).toBe("From an editor.");
  } finally {
    command.kill();
    await context.close();
  }
});

test("a change to more photos than one batch holds is saved, zipped and undone, around a newer file", async ({
  browser,
}) => {
  const numbers = Array.from({ length: 140 }, (_, at) => at + 1);
  const jpeg = await sharp(await sample("dog"))
    .resize(16)
    .toBuffer();
  const folder = await folderWith(
    Object.fromEntries(
      numbers.flatMap((number) => [
        [`${number}.jpg`, Buffer.concat([jpeg, Buffer.from(`${number}`)])],
        [`${number}.txt`, `Dog ${number}\r\n`],
      ]),
    ),
  );
  const onDisk = () => Promise.all(numbers.map((number) => readFile(path.join(folder, `${number}.txt`), "utf8")));
  const texts = (word: string, end = "") =>
    numbers.map((number) => (number === 2 ? "Theirs" : `${word} ${number}${end}`));
  const command = start(["review", folder, "--no-open", "--port", "0"]);
  const context = await browser.newContext({ serviceWorkers: "block" });
  try {
    await withoutModel(context);
    const page = await context.newPage();
    await page.goto(String((await once(command.stdout, "data"))[0]).trim());
    await expect(summaryIn(page)).toHaveText(/140\sexisting/);
    await writeFile(path.join(folder, "2.txt"), "Theirs");
    await button(page, "Replace…").click();
    await page.getByLabel("Find", { exact: true }).fill("Dog");
    await page.getByLabel("Replace with").fill("Cat");
    await page.getByLabel("Existing captions too").check();
    await button(page, "Replace all").click();
    await expect.poll(onDisk).toEqual(texts("Cat", "\n"));
    await expect(cardOf(page, "2.jpg")).toContainText("Your text was “Cat 2”");
    await expect(markOf(page, "3.jpg")).toHaveText("Edited, saved");

    await button(page, "Save…").click();
    await page.getByLabel("For each photo").selectOption("embed");
    const zip = unzipSync(await downloaded(page, "Download a zip"));
    await expect(outcomeIn(page)).toContainText("140 written");
    expect(Object.keys(zip)).toEqual(numbers.map((number) => `${number}.jpg`));
    const inside = await Promise.all(Object.values(zip).map(readDescriptions));
    expect(inside.map(([{ text }]) => text)).toEqual(texts("Cat"));
    expect(await readDescriptions(await readFile(path.join(folder, "1.jpg")))).toEqual([]);

    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: /^Undo/ }).click();
    await expect.poll(onDisk).toEqual(texts("Dog", "\r\n"));
  } finally {
    command.kill();
    await context.close();
  }
});
