import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import {
  ABOUT_A_DOG,
  captionIn,
  clickSample,
  expect,
  expectComputed,
  expectPolicyInWorkers,
  openWithDog,
  prepareWorkers,
  test,
} from "./testing/page.ts";

const shardsIn = (requests: string[]) => requests.filter((request) => request.endsWith(".bin"));
const storedShards = async () => (await (await caches.open("trigate-weights")).keys()).length;

test("the script before first paint is under 120 KB gzipped", async () => {
  const scripts = (await readFile("dist/index.html", "utf8")).match(/assets\/[^"]+\.js/g) ?? [];
  let bytes = 0;
  for (const script of scripts) bytes += gzipSync(await readFile(`dist/${script}`)).length;
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(120_000);
});

test("a host that sends the headers in `_headers` puts the workers under the policy", async ({ page, errors }) => {
  const [pattern, ...lines] = (await readFile("dist/_headers", "utf8")).trim().split("\n  ");
  const { headers } = await fetch(`${process.env.SITE}`);
  expect([pattern, lines.length]).toEqual(["/*", 3]);
  for (const [name, value] of lines.map((line) => line.split(/: (.*)/))) expect(headers.get(name)).toBe(value);
  await openWithDog(page);
  await expectPolicyInWorkers(page, errors);
});

test("a second visit downloads no weights", async ({ page, requests }) => {
  await openWithDog(page);
  const shards = shardsIn(requests).length;
  expect(shards).toBeGreaterThan(1);
  await expect.poll(() => page.evaluate(storedShards)).toBe(shards);
  await openWithDog(page);
  expect(shardsIn(requests)).toHaveLength(shards);
});

test("with storage forbidden the page carries on from memory", async ({ page }) => {
  await prepareWorkers(
    page,
    `caches.open = caches.match = () => Promise.reject(new DOMException("", "SecurityError"))`,
  );
  await openWithDog(page);
  expect(await page.evaluate(storedShards)).toBe(0);
});

test("a host's page in place of the weights is reported, and trying again recovers", async ({ page, context }) => {
  await context.route("**/*.bin", (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html>" }));
  await page.goto("./");
  await clickSample(page, "Dog");
  await expect(page.getByTestId("photo")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveText(/\.bin is missing/);
  expect(await page.evaluate(storedShards)).toBe(0);

  await context.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expectComputed(page);
  await expect(captionIn(page)).toHaveText(ABOUT_A_DOG);
});

test.describe("on a host that sends no isolation headers", () => {
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  test.use({ baseURL: ({}, use) => use(process.env.PLAIN_SITE) });

  test("the page still captions", async ({ page }) => {
    await openWithDog(page, "./?backend=cpu");
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  });
});

test.describe("at an insecure address", () => {
  const INSECURE = "http://trigate.test/";
  test.use({ baseURL: INSECURE });

  test("the page says what is wrong", async ({ page, context }) => {
    await context.route("**", async (route) => {
      const url = route.request().url().replace(INSECURE, `${process.env.PLAIN_SITE}`);
      await route.fulfill({ response: await route.fetch({ url }) });
    });
    await page.goto("./");
    await expect(page.getByRole("alert")).toHaveText(/not secure.*https/);
    await page.getByRole("button", { name: "Camera" }).click();
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("camera needs a secure address");
    await context.unrouteAll({ behavior: "ignoreErrors" });
  });
});
