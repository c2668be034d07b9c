import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import type { BrowserContext, Page } from "@playwright/test";
import { expect, test } from "./page.ts";

export const sample = (name: string) => readFile(`public/samples/${name}.jpg`);

/** A folder called Holiday on the disk. */
export async function folderWith(files: Record<string, string | Uint8Array>): Promise<string> {
  const folder = test.info().outputPath("Holiday");
  for (const [name, contents] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    await writeFile(path.join(folder, name), contents);
  }
  return folder;
}

/** Leaves one model on the site, so that its words are known. */
export const onlyModel = (page: Page, name = "flickr8k") =>
  page.context().route("**/models/index.json", async (route) => {
    const { models } = await (await route.fetch()).json();
    await route.fulfill({ json: { models: models.filter((model) => model.name === name) } });
  });

/** The model never arrives, for tests that need no drafts. */
export const withoutModel = (context: BrowserContext) => context.route("**/*.bin", () => {});

/** As Firefox and Safari are. */
export const withoutFolderAccess = (page: Page) =>
  page.context().addInitScript(() => {
    delete window.showDirectoryPicker;
    delete DataTransferItem.prototype.getAsFileSystemHandle;
  });

/** A drop from the desktop, which alone can bring a folder. */
export async function dropFromDisk(page: Page, ...files: string[]) {
  await expect(page.getByRole("main")).toBeVisible();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 100, y: 100, data });
  }
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const cardOf = (page: Page, name: string) =>
  page.getByTestId("card").filter({ has: button(page, `Explore ${name}`) });
export const textOf = (page: Page, name: string) => cardOf(page, name).getByRole("textbox");
export const markOf = (page: Page, name: string) => cardOf(page, name).getByTestId("mark");
export const namesIn = (page: Page) => page.getByTestId("card").locator(".name");
export const outcomeIn = (page: Page) => page.getByRole("dialog").getByRole("status");
export const summaryIn = (page: Page) => page.getByTestId("album-summary");

export async function expectFinished(page: Page) {
  await expect(summaryIn(page)).toBeVisible();
  await expect(page.getByTestId("album-progress")).toHaveCount(0);
}

export async function downloaded(page: Page, name: string): Promise<Buffer> {
  const download = page.waitForEvent("download");
  await button(page, name).click();
  return readFile(await (await download).path());
}
