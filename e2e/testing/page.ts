import { readFile } from "node:fs/promises";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page, type Worker } from "@playwright/test";

export { expect };

/** Every test also checks that the page reads only from its own folder, keeps to its policy, and throws nothing. */
export const test = base.extend<{ requests: string[]; errors: Error[] }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  baseURL: ({}, use) => use(process.env.SITE),
  // A test that causes one on purpose takes it out again.
  // biome-ignore lint/correctness/noEmptyPattern: as above
  errors: ({}, use) => use([]),
  requests: [
    async ({ context, baseURL, errors }, use) => {
      const requests: string[] = [];
      context.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
      context.on("weberror", (error) => errors.push(error.error()));
      // The policy stops a request before it is made, so an attempt shows only here.
      context.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) errors.push(new Error(message.text()));
      });
      await use(requests);
      const isOwn = (request: string) =>
        request.startsWith(`GET ${baseURL}`) || request.startsWith(`GET blob:${new URL(baseURL).origin}/`);
      expect(requests.filter((request) => !isOwn(request))).toEqual([]);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});

export async function expectAccessible(page: Page) {
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

export const DOG = "public/samples/dog.jpg";
export const STREET = "public/samples/street.jpg";
export const ABOUT_A_DOG = /^[A-Z].*\bdog\b.*\.$/;
export const ABOUT_A_STREET = /^[A-Z].*\b(street|alley|sidewalk|city|building)\b.*\.$/;

export const captionIn = (scope: Page | Locator) => scope.getByTestId("caption");
export const wordsIn = (scope: Page | Locator) => captionIn(scope).getByRole("button");
export const clickSample = (page: Page, name: string) => page.getByRole("button", { name: `Sample: ${name}` }).click();

/** The figure follows its caption. */
export const expectDrawn = (page: Page) => expect(page.locator(".figure[aria-busy=true]")).toHaveCount(0);

/** A sample shows a precomputed caption until the model is there, and a link a shared one. */
export async function expectComputed(page: Page, timeout?: number) {
  await expect(page.getByTestId("backend")).toBeVisible({ timeout });
  await expectDrawn(page);
}

export async function openWithDog(page: Page, address = "./") {
  await page.goto(address);
  await clickSample(page, "Dog");
  await expectComputed(page);
  await expect(captionIn(page)).toHaveText(ABOUT_A_DOG);
}

export async function pick(page: Page, button: string, files: Parameters<Locator["setInputFiles"]>[0]) {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: button }).click();
  await (await chooser).setFiles(files);
}

export async function drop(page: Page, path: string) {
  const dataTransfer = await page.evaluateHandle(
    ({ bytes, name }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    { bytes: [...(await readFile(path))], name: path.split("/").at(-1) as string },
  );
  for (const type of ["dragenter", "dragover", "drop"]) await page.dispatchEvent("main", type, { dataTransfer });
}

/** Runs a script in each worker before the worker's own. */
export const prepareWorkers = (page: Page, script: string) =>
  page.context().route("**/worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `${script};\n${await response.text()}` });
  });

/** The directive that stops a worker from reading an address that is not the site's, if any does. */
const refusalIn = (worker: Worker) =>
  worker.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("securitypolicyviolation", ({ effectiveDirective }) => resolve(effectiveDirective));
        fetch("data:,").then(
          () => resolve(undefined),
          () => {},
        );
      }),
  );

/** Of the photo and of the model. It ends the page, whose console now has the breaches. */
export async function expectPolicyInWorkers(page: Page, errors: Error[]) {
  expect(errors).toEqual([]);
  const workers = page.workers().filter((worker) => worker.url().includes("/worker-"));
  expect(await Promise.all(workers.map(refusalIn))).toEqual(["connect-src", "connect-src"]);
  await page.close();
  errors.length = 0;
}
