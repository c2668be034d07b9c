import { cp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { writeServiceWorker } from "../scripts/service-worker.ts";
import { serveBuiltSite } from "../scripts/site.ts";
import type { Catalogue } from "../src/captioner/browser/catalogue.ts";
import {
  ABOUT_A_DOG,
  test as base,
  captionIn,
  DOG,
  expect,
  expectAccessible,
  expectPolicyInWorkers,
  pick,
} from "./testing/page.ts";

/** A copy of the site that a test may change or switch off. Its host sends no isolation headers, and an awkward `Vary`. */
const test = base.extend<{ host: { folder: string; url: string; close(): Promise<void> } }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  host: async ({}, use) => {
    const folder = test.info().outputPath("site");
    await cp("dist", folder, { recursive: true, filter: (file) => !/resnet50|_headers/.test(file) });
    const host = await serveBuiltSite({ isolated: false, folder, headers: { Vary: "*" } });
    await use({ folder, ...host });
    await host.close();
    await rm(folder, { recursive: true });
  },
  baseURL: ({ host }, use) => use(host.url),
});
test.use({ serviceWorkers: "allow" });

const catalogue = async (): Promise<Catalogue> => JSON.parse(await readFile("dist/models/index.json", "utf8"));

/** Paths within the site. */
const storedIn = (page: Page, cache: string) =>
  page.evaluate(async (prefix) => {
    const name = (await caches.keys()).find((name) => name.startsWith(prefix)) ?? prefix;
    const keys = await (await caches.open(name)).keys();
    return keys.map(({ url }) => new URL(url).pathname.slice(location.pathname.length)).sort();
  }, cache);
const expectShardsOf = (page: Page, { shards }: Catalogue["models"][0]) =>
  expect
    .poll(() => storedIn(page, "trigate-weights"))
    .toEqual(
      Object.keys(shards)
        .map((shard) => `models/${shard}`)
        .sort(),
    );

async function captionDog(page: Page) {
  await pick(page, "Choose a photo", DOG);
  await expect(captionIn(page)).toHaveText(ABOUT_A_DOG);
}

async function firstVisit(page: Page) {
  await page.goto("./");
  await captionDog(page);
  await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
  await expectShardsOf(page, (await catalogue()).models[0]);
}

test("after one small visit with no reload, the page is isolated and works with the host gone", async ({
  page,
  host,
  errors,
}) => {
  let loads = 0;
  page.on("load", () => loads++);
  await firstVisit(page);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  expect(loads).toBe(1);
  expect((await fetch(host.url)).headers.get("Vary")).toBe("*");

  const kept = await storedIn(page, "trigate-site");
  const [{ name }, ...others] = (await catalogue()).models;
  expect(kept).toContain(`models/${name}/manifest.json`);
  expect(kept.filter((file) => others.some((other) => file.includes(`/${other.name}/`)))).toEqual([]);
  let bytes = 0;
  for (const file of kept) bytes += gzipSync(await readFile(path.join("dist", file || "index.html"))).length;
  expect(bytes).toBeLessThan(800_000);

  const devtools = await page.context().newCDPSession(page);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);

  await host.close();
  const workers: string[] = [];
  page.on("worker", (worker) => workers.push(worker.url()));
  await page.goto("./?backend=cpu");
  await captionDog(page);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  const hasCoresToSpare = await page.evaluate(() => navigator.hardwareConcurrency > 1);
  expect(workers.some((url) => url.includes("/helper-"))).toBe(hasCoresToSpare);
  await expectPolicyInWorkers(page, errors);
});

test("a new release waits for the user, then replaces the old one whole, its model included", async ({
  page,
  context,
  host,
}) => {
  await firstVisit(page);
  const { models } = await catalogue();
  const next = models.find(({ name }) => name === "m-rnn");
  const index = path.join(host.folder, "index.html");
  await writeFile(index, (await readFile(index, "utf8")).replace("<title>", "<title>Next "));
  await writeFile(path.join(host.folder, "models/index.json"), JSON.stringify({ models: [next] }));
  await rm(path.join(host.folder, "models", models[0].name), { recursive: true });
  await writeServiceWorker(host.folder, new Set());

  const other = await context.newPage();
  await other.goto("./");
  await other.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  const reload = page.getByRole("button", { name: "Reload now" });
  await expect(reload).toBeVisible();
  await expect(other).not.toHaveTitle(/^Next/);
  await expect(other.getByText("Ready", { exact: true })).toBeVisible();
  await expectAccessible(page);

  await reload.click();
  await expect(page.getByText("other tabs first")).toBeVisible();
  await expect(captionIn(page)).toHaveText(ABOUT_A_DOG);

  await other.close();
  await host.close();
  await reload.click();
  await expect(page).toHaveTitle(/^Next/);
  await expect(page.getByRole("button", { name: /^Model:/ })).toContainText(next.title);
  await captionDog(page);
  await expectShardsOf(page, next);
  expect(await storedIn(page, "trigate-site")).not.toContain(`models/${models[0].name}/manifest.json`);
});

test("a new release fetches ahead what search needs, and the rare files that were used", async ({ page, host }) => {
  await firstVisit(page);
  const [used, unused] = (await readdir(path.join(host.folder, "assets"))).filter((file) => file.endsWith(".wasm"));
  await page.evaluate((file) => fetch(`assets/${file}`).then(({ ok }) => ok), used);
  await expect.poll(() => storedIn(page, "trigate-site")).toContain(`assets/${used}`);
  const renamed = used.replace(/.{8}\.wasm$/, "NextHash.wasm");
  await rename(path.join(host.folder, "assets", used), path.join(host.folder, "assets", renamed));
  await writeServiceWorker(host.folder, new Set());

  await page.reload();
  await expect(page.getByRole("button", { name: "Reload now" })).toBeVisible();
  const [model] = (await catalogue()).models;
  expect(Object.keys(model.optionalShards)).not.toEqual([]);
  await expectShardsOf(page, { ...model, shards: { ...model.shards, ...model.optionalShards } });
  const kept = await storedIn(page, "trigate-site");
  expect(kept).toContain(`assets/${renamed}`);
  expect(kept).not.toContain(`assets/${unused}`);
});

test("the menu says what is downloaded, and deletes it", async ({ page }) => {
  await firstVisit(page);
  await page.getByRole("button", { name: /^Model:/ }).click();
  const menu = page.getByRole("dialog");
  await expect(menu.getByRole("listitem").first()).toContainText("downloaded");
  await expect(menu.getByRole("status")).toHaveText(/^Models take \d+ MB on this device/);
  await expectAccessible(page);
  await menu.getByRole("button", { name: "Delete downloads" }).click();
  await expect(menu.getByRole("listitem").first()).toContainText(/\d+ MB/);
  expect(await storedIn(page, "trigate-weights")).toEqual([]);
});
