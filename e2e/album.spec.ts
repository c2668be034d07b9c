import type { Page } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import sharp from "sharp";
import {
  button,
  cardOf,
  downloaded,
  dropFromDisk,
  expectFinished,
  folderWith,
  markOf,
  namesIn,
  onlyModel,
  outcomeIn,
  sample,
  summaryIn,
  textOf,
  withoutFolderAccess,
  withoutModel,
} from "./testing/album.ts";
import {
  ABOUT_A_DOG,
  captionIn,
  DOG,
  expect,
  expectAccessible,
  pick,
  prepareWorkers,
  STREET,
  test,
} from "./testing/page.ts";

test.beforeEach(({ page }) => onlyModel(page));

async function openHoliday(page: Page) {
  const folder = await folderWith({
    "broken.jpg": "no photo",
    "dog.jpg": await sample("dog"),
    "._dog.jpg": "a resource fork",
    "lake.jpg": await sample("lake"),
    "lake.txt": "\uFEFF=Le lac, où l’on dîne\r\n",
    "town/street.jpg": await sample("street"),
    "town/zebra.jpg": await sample("seagull"),
    "metadata.jsonl": '{"file_name": "town/zebra.jpg", "text": "A zebra in a town.", "unsure": true}\n',
  });
  await page.goto("./");
  await dropFromDisk(page, folder);
  await expectFinished(page);
  return folder;
}

test("a dropped tree is captioned around a bad file, and reviewed by keyboard, unsure first", async ({ page }) => {
  await openHoliday(page);
  await expect(summaryIn(page)).toHaveText("5 photos · 1 unsure · 2 machine-made · 1 existing · 1 failed");
  await expect(cardOf(page, "broken.jpg")).toContainText("not a readable photo");
  await expect(textOf(page, "dog.jpg")).toHaveValue(ABOUT_A_DOG);
  await expect(textOf(page, "lake.jpg")).toHaveValue("=Le lac, où l’on dîne");
  await expect(markOf(page, "lake.jpg")).toHaveText("Existing, from lake.txt");
  await expectAccessible(page);

  await button(page, "Review").press("Enter");
  await expect(namesIn(page).first()).toHaveText("town/zebra.jpg");
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type("A gull.\n\n");
  await expect(markOf(page, "town/zebra.jpg")).toHaveText("Edited");
  await expect(markOf(page, "dog.jpg")).toHaveText("Accepted");
  await expect(textOf(page, "town/street.jpg")).toBeFocused();

  await page.keyboard.press("ControlOrMeta+Z");
  await expect(markOf(page, "dog.jpg")).toHaveText("Machine-made");
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(textOf(page, "town/zebra.jpg")).toHaveValue("A zebra in a town.");
  await page.keyboard.press("ControlOrMeta+Shift+Z");
  await expect(textOf(page, "town/zebra.jpg")).toHaveValue("A gull.");

  for (const key of ["Escape", "ArrowRight", "a", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await expect(captionIn(page)).toHaveText(ABOUT_A_DOG);
  await expect(button(page, "Back to the album “Holiday”")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(button(page, "Explore dog.jpg")).toBeFocused();
  await expect(markOf(page, "dog.jpg")).toHaveText("Accepted");
});

test("find and replace spares existing captions, and a zip and a list hold the rest", async ({ page }) => {
  await withoutFolderAccess(page);
  await page.setViewportSize({ width: 360, height: 2400 });
  await page.emulateMedia({ colorScheme: "dark" });
  await openHoliday(page);
  await expectAccessible(page);
  await textOf(page, "dog.jpg").fill("Le chien.");

  await button(page, "Replace…").click();
  for (const key of ["l", "e", "Tab", "u", "n"]) await page.keyboard.press(key);
  await expect(outcomeIn(page)).toContainText("1 caption will change");
  await expectAccessible(page);
  await page.getByLabel("Existing captions too").check();
  await button(page, "Replace all").click();
  await expect(textOf(page, "lake.jpg")).toHaveValue("=Un lac, où l’on dîne");
  await page.getByRole("button", { name: "Undo replacing “le” in 2 captions" }).click();
  await expect(markOf(page, "lake.jpg")).toContainText("Existing");

  await button(page, "Save…").click();
  await page.getByLabel("Template").fill("ohwx, {caption}");
  await page.getByLabel("No capital or full stop").check();
  await expect(button(page, "Write to the folder")).toHaveCount(0);
  const zip = unzipSync(await downloaded(page, "Download a zip"));
  expect(Object.keys(zip)).toEqual(["dog.txt", "town/street.txt"]);
  expect(strFromU8(zip["dog.txt"])).toBe("ohwx, le chien\n");
  expect(strFromU8(zip["town/street.txt"])).toMatch(/^ohwx, [a-z].*[a-z]\n$/);
  await expect(outcomeIn(page)).toContainText("2 written, 1 kept, 1 unsure, 1 failed");
  await expectAccessible(page);

  await page.getByLabel("Template").fill("");
  await page.getByLabel("No capital or full stop").uncheck();
  const csv = (await downloaded(page, "Download the list")).toString();
  expect(csv).toMatch(/^\uFEFFfile_name,text.*\r\ndog\.jpg,Le chien\./);
  expect(csv).toContain(`lake.jpg,"'=Le lac, où l’on dîne"`);
});

test("edits outlive a crash, reach another tab under another name, and can be erased", async ({ page, context }) => {
  await page.goto("./");
  await pick(page, "Choose a photo", [DOG, STREET]);
  await expectFinished(page);
  await expect(markOf(page, "street.jpg")).toHaveText(/Machine-made|Unsure/);
  const draft = await textOf(page, "street.jpg").inputValue();
  // The box is never left.
  await textOf(page, "dog.jpg").fill("Rex.");

  const other = await context.newPage();
  await other.route("**/*.bin", () => {});
  await other.goto("./");
  await button(other, "Continue the album “Photos”").click();
  await expect(textOf(other, "dog.jpg")).toHaveValue("Rex.");
  await expect(textOf(other, "street.jpg")).toHaveValue(draft);
  await expect(cardOf(other, "street.jpg").locator("img")).toBeVisible();

  const file = async (name: string, of: string) => ({ name, mimeType: "", buffer: await sample(of) });
  await pick(other, "Choose a photo", [await file("renamed.jpg", "dog"), await file("dog.jpg", "street")]);
  await expect(textOf(other, "renamed.jpg")).toHaveValue("Rex.");
  await expect(textOf(other, "dog.jpg")).toHaveValue(draft);
  await textOf(other, "renamed.jpg").fill("Rex again.");
  await expect(textOf(page, "dog.jpg")).toHaveValue("Rex again.");

  await button(other, "Erase…").click();
  await button(other, "Erase").click();
  await expect(summaryIn(page)).toHaveCount(0);
  await page.reload();
  await expect(page.getByRole("button", { name: "Continue the album" })).toHaveCount(0);
  await pick(page, "Choose a photo", [DOG, STREET]);
  await expect(textOf(page, "dog.jpg")).toHaveValue(ABOUT_A_DOG);
});

test("files are written beside the photos, once, and never over someone's newer work", async ({ page }) => {
  await page.route("**/flickr8k/manifest.json", async (route) => {
    const manifest = await (await route.fetch()).json();
    await route.fulfill({ json: { ...manifest, doubt: { leastConfidence: 1 } } });
  });
  await page.goto("./");
  // The browser's private file system has the same handles as a picked folder, and asks no leave.
  const folder = await page.evaluateHandle(async () => {
    const handle = await (await navigator.storage.getDirectory()).getDirectoryHandle("Holiday", { create: true });
    window.showDirectoryPicker = async () => handle;
    return {
      async write(name: string, bytes: number[]) {
        const file = await handle.getFileHandle(name, { create: true });
        await new Blob([new Uint8Array(bytes)]).stream().pipeTo(await file.createWritable());
      },
      async read() {
        const read = async ([name, file]) => [name, await (await file.getFile()).text()];
        return Object.fromEntries(await Promise.all((await Array.fromAsync(handle.entries())).map(read)));
      },
    };
  });
  const put = (name: string, bytes: Buffer) =>
    folder.evaluate(({ write }, file) => write(file.name, file.bytes), { name, bytes: [...bytes] });
  const read = () => folder.evaluate(({ read }) => read());
  await put("a.jpg", await sample("dog"));
  await put("a.png", await sharp(STREET).resize(96).png().toBuffer());
  await put("b.jpg", await sample("lake"));
  await button(page, "Folder").click();
  await expectFinished(page);
  await expect(markOf(page, "a.jpg")).toHaveText("Unsure draft");
  await textOf(page, "a.jpg").fill("Rex.");
  await put("b.txt", Buffer.from("Written meanwhile."));

  await button(page, "Save…").click();
  await button(page, "Write to the folder").click();
  await expect(outcomeIn(page)).toContainText("1 written, 0 kept, 2 unsure, 0 failed");
  await page.getByLabel("Write unsure drafts too").check();
  await page.getByLabel("Template").fill("ohwx, {caption}");
  await button(page, "Write to the folder").click();
  await expect(outcomeIn(page)).toContainText("2 written, 1 kept");
  await button(page, "Write to the folder").click();
  await expect(outcomeIn(page)).toContainText("0 written, 3 kept");
  expect(await read()).toMatchObject({
    "a.jpg.txt": "ohwx, Rex.\n",
    "a.png.txt": expect.stringMatching(/^ohwx, A /),
    "b.txt": "Written meanwhile.",
  });

  await page.getByLabel("For each photo").selectOption("embed");
  await button(page, "Write to the folder").click();
  await expect(outcomeIn(page)).toContainText("3 written");
  expect((await read())["a.jpg"]).toContain(">ohwx, Rex.<");
  await page.keyboard.press("Escape");
  await button(page, "Close the album").click();
  await button(page, "Folder").click();
  await expect(textOf(page, "a.jpg")).toHaveValue("Rex.");
  await expect(markOf(page, "a.png")).toHaveText("Unsure draft");
  await expect(markOf(page, "b.jpg")).toHaveText("Existing, from b.txt");
});

test("with storage forbidden, the album works and says that it keeps nothing", async ({ page }) => {
  await page.addInitScript(() => {
    const refuse = () => {
      throw new DOMException("Denied", "SecurityError");
    };
    IDBFactory.prototype.open = refuse;
    Object.defineProperty(window, "localStorage", { get: refuse });
  });
  await page.goto("./");
  await pick(page, "Choose a photo", [DOG, STREET]);
  await expect(textOf(page, "dog.jpg")).toHaveValue(ABOUT_A_DOG);
  await expect(page.getByRole("alert")).toContainText("Save your captions before you leave");
});

test("cards that scroll into view are read while a slow file holds up the rest", async ({ page, context }) => {
  await withoutModel(context);
  await prepareWorkers(
    page,
    `{ const { arrayBuffer } = Blob.prototype;
      File.prototype.arrayBuffer = function () { return this.name === "40.png" ? new Promise(() => {}) : arrayBuffer.call(this); }; }`,
  );
  const png = await sharp(DOG).resize(16).png().toBuffer();
  const photos = Array.from({ length: 200 }, (_, at) => [`${at + 1}.png`, png]);
  await page.goto("./");
  await dropFromDisk(page, await folderWith({ ...Object.fromEntries(photos), "1.txt": "first", "200.txt": "last" }));
  await expect(textOf(page, "1.png")).toHaveValue("first");
  await button(page, "Explore 1.png").press("End");
  await expect(textOf(page, "200.png")).toHaveValue("last");
});

test("10,000 photos make a few cards, and captioning starts where the user is, pauses and cancels", async ({
  page,
}) => {
  let releaseModel = () => {};
  const modelMayLoad = new Promise<void>((resolve) => {
    releaseModel = resolve;
  });
  await page.context().route("**/*.bin", (route) => modelMayLoad.then(() => route.continue()));
  await page.goto("./");
  const png = await sharp(DOG).resize(16).png().toBuffer();
  await page.getByRole("main").evaluate(
    (main, bytes) => {
      // Bytes after a PNG's end make each a photo of its own.
      const files = Array.from(
        { length: 10_000 },
        (_, at) => new File([new Uint8Array(bytes), `${at}`], `${at + 1}.png`),
      );
      const drop = new Event("drop", { bubbles: true });
      main.dispatchEvent(Object.assign(drop, { dataTransfer: { files, items: [], types: ["Files"] } }));
    },
    [...png],
  );
  await expect(summaryIn(page)).toHaveText("10,000 photos");
  await button(page, "Explore 1.png").press("End");
  await expect(button(page, "Explore 10000.png")).toBeFocused();
  await expect(cardOf(page, "10000.png").locator("img")).toBeInViewport();
  expect(await page.getByTestId("card").count()).toBeLessThan(40);

  releaseModel();
  await expect(page.getByTestId("mark").filter({ hasText: /Machine-made|Unsure/ })).not.toHaveCount(0);
  await expect(summaryIn(page)).toHaveText(/· \d{1,2}\s(machine-made|unsure)/);
  const progress = page.getByTestId("album-progress");
  await expect(progress).toContainText(/Captioning: \d+ of 10,000 · about .* left/);
  await button(page, "Pause").click();
  await expect(progress).toContainText("Paused");
  await button(page, "Cancel").click();
  await expect(progress).toContainText(/Cancelled with 9,\d{3} photos to go/);
  await expect(button(page, "Caption the rest")).toBeFocused();
});

test("more photos than the page takes are refused with advice, and markup in a name stays text", async ({ page }) => {
  await page.route("**/*.bin", () => {});
  await page.goto("./");
  const drop = (name: string, length: number) =>
    page.getByRole("main").evaluate(
      (main, { name, length }) => {
        const files = Array.from({ length }, (_, at) => new File([], `${name}${at}.png`));
        const event = new Event("drop", { bubbles: true });
        main.dispatchEvent(Object.assign(event, { dataTransfer: { files, items: [], types: ["Files"] } }));
      },
      { name, length },
    );
  await drop("", 50_001);
  await expect(page.getByRole("alert")).toContainText("50,001 photos, and the page takes 50,000. Open its sub-folders");
  const markup = "<img src=x data-forged>&amp;";
  await drop(markup, 2);
  await expect(namesIn(page)).toHaveText([`${markup}0.png`, `${markup}1.png`]);
  await expect(page.locator("[data-forged]")).toHaveCount(0);
});
