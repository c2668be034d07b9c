import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { COMPUTE_NOTHING, POSE_AS_HARDWARE } from "./testing/faults.ts";
import {
  ABOUT_A_DOG,
  ABOUT_A_STREET,
  captionIn,
  DOG,
  drop,
  expect,
  expectComputed,
  prepareWorkers,
  STREET,
  test,
} from "./testing/page.ts";

async function expectDog(page: Page, timeout?: number) {
  await expect(captionIn(page)).toHaveText(ABOUT_A_DOG, { timeout });
  await expect(page.getByRole("alert")).toHaveCount(0);
}

async function openAndDrop(page: Page) {
  await page.goto("./");
  await drop(page, DOG);
}

test("a GPU that is lost mid-caption hands that caption to the CPU", async ({ page }) => {
  test.slow();
  await prepareWorkers(
    page,
    `${POSE_AS_HARDWARE};
    const { createCommandEncoder } = GPUDevice.prototype;
    let runs = 0;
    GPUDevice.prototype.createCommandEncoder = function () {
      // The first run is the test of known answers.
      if (++runs === 2) this.destroy();
      return createCommandEncoder.call(this);
    }`,
  );
  await openAndDrop(page);
  await expectDog(page, 300_000);
  await expect(page.getByTestId("backend")).toHaveText(/on the CPU.*device was lost/);
});

test("a GPU that computes wrong numbers is found out at the start", async ({ page }) => {
  await prepareWorkers(page, `${POSE_AS_HARDWARE}; ${COMPUTE_NOTHING}`);
  await openAndDrop(page);
  await expectDog(page);
  await expect(page.getByTestId("backend")).toHaveText(/on the CPU.*wrong answers/);
});

/** The model's worker runs `fault` in place of the next `count` captions that it is asked for. */
async function sabotageCaptions(page: Page, fault: string, count: number) {
  await prepareWorkers(
    page,
    `addEventListener("message", (event) => {
      if (!event.data.isDoomed) return;
      event.stopImmediatePropagation();
      ${fault}
    })`,
  );
  await page.addInitScript((count) => {
    const { postMessage } = Worker.prototype;
    window.faultsLeft = count;
    Worker.prototype.postMessage = function (message, transfer) {
      const isDoomed = message.path?.[0] === "caption" && window.faultsLeft > 0 && window.faultsLeft--;
      postMessage.call(this, { ...message, isDoomed }, transfer);
    };
  }, count);
}
const struck = (page: Page) => expect.poll(() => page.evaluate("faultsLeft")).toBe(0);

test("a worker that crashes is replaced, and the caption still comes", async ({ page, errors }) => {
  await sabotageCaptions(page, `throw new Error("out of memory")`, 1);
  await openAndDrop(page);
  await expectDog(page);
  await struck(page);
  for (const { message } of errors.splice(0)) expect(message).toBe("out of memory");
});

test("a worker that dies without a word is replaced too", async ({ page }) => {
  await sabotageCaptions(page, "close()", 1);
  await page.clock.install();
  await openAndDrop(page);
  await struck(page);
  await page.clock.runFor(61_000);
  await expectDog(page);
});

/** What Comlink answers when a kernel traps. */
const TRAP = `postMessage({
  id: event.data.id, type: "HANDLER", name: "throw",
  value: { isError: true, value: { name: "RuntimeError", message: "unreachable" } },
})`;

test("a worker that dies twice at one photo says what to do, and the next photo gets another", async ({ page }) => {
  await sabotageCaptions(page, TRAP, 2);
  await openAndDrop(page);
  await expect(page.getByRole("alert")).toHaveText(/stopped \(unreachable\)\. Close other tabs/);
  await drop(page, STREET);
  await expect(captionIn(page)).toHaveText(ABOUT_A_STREET);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a download that the network cut off goes on by itself when the network is back", async ({ page, context }) => {
  await context.route("**/*.bin", (route) => route.abort("internetdisconnected"));
  await openAndDrop(page);
  await expect(page.getByRole("alert")).toContainText("Check the connection");
  await context.setOffline(true);
  await context.unrouteAll();
  await context.setOffline(false);
  await expectDog(page);
});

test("a shard that the host has altered is named with advice, and the next photo tries again", async ({
  page,
  context,
}) => {
  await context.route("**/*.bin", (route) => route.fulfill({ body: "other bytes" }));
  await openAndDrop(page);
  await expect(page.getByRole("alert")).toHaveText(/\.bin is cut short or altered.*Reload the page/);
  await expect(page.getByTestId("photo")).toBeVisible();
  await context.unrouteAll();
  await drop(page, DOG);
  await expectDog(page);
});

test("a host that answers for the list of models with an error of its own leaves the page standing", async ({
  page,
}) => {
  await page.route("**/models/index.json", (route) => route.fulfill({ status: 503, json: { error: "busy" } }));
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("list of models could not be downloaded");
});

test("of fifty photos dropped in a second the last is captioned, and no caption shows under another photo", async ({
  page,
}) => {
  await openAndDrop(page);
  await expectDog(page);
  const photos = await Promise.all([DOG, STREET].map(async (file) => [...(await readFile(file))]));
  const seen = await page.evaluateHandle(async (photos) => {
    const seen = new Set<string>();
    const textOf = (id: string) => document.querySelector(`[data-testid=${id}]`)?.textContent;
    const note = () => textOf("caption") && seen.add(`${textOf("photo")}: ${textOf("caption")}`);
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
    for (let count = 0; count < 50; count++) {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(photos[count % 2])], `${["dog", "street"][count % 2]}${count}`));
      dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    return seen;
  }, photos);
  await expect(page.getByTestId("photo")).toHaveText("street49");
  await expect(captionIn(page)).toHaveText(ABOUT_A_STREET);
  await expect(page.getByRole("alert")).toHaveCount(0);
  for (const pair of await seen.evaluate((pairs) => [...pairs])) {
    const [name, caption] = pair.split(": ");
    expect(caption, name).toMatch(name.startsWith("dog") ? ABOUT_A_DOG : ABOUT_A_STREET);
  }
  await expect.poll(() => page.workers().filter((worker) => worker.url().includes("/worker-")).length).toBe(2);
});

test("a model that is switched mid-caption gives way to the new one", async ({ page }) => {
  await sabotageCaptions(page, "", 1);
  await openAndDrop(page);
  await struck(page);
  await page.getByRole("button", { name: /^Model:/ }).click();
  await page.getByRole("dialog").getByText("m-rnn", { exact: true }).click();
  await expectDog(page);
  await expectComputed(page);
  // Only this model has no attention to draw.
  await expect(page.getByTestId("tile")).toHaveCount(0);
});
