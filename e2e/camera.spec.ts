import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Page } from "@playwright/test";
import sharp from "sharp";
import { chromiumOptions } from "../scripts/chromium.ts";
import { onlyModel } from "./testing/album.ts";
import { ABOUT_A_DOG, captionIn, DOG, expect, expectAccessible, STREET, test } from "./testing/page.ts";

const [WIDTH, HEIGHT] = [320, 240];
/** Chromium plays 30 a second, in a loop. */
const FRAMES_A_SCENE = 150;

/** Baseline JPEGs one after another are a Motion JPEG film. Chromium goes by the extension. */
const FILM = path.resolve("test-results/dog-and-street.mjpeg");

/** With a red mark at the left edge, to tell the picture from its mirror image. */
function frameOf(photo: string) {
  const mark = { create: { width: 12, height: 12, channels: 3, background: "red" } } as const;
  return sharp(photo)
    .resize(WIDTH, HEIGHT)
    .composite([{ input: mark, left: 0, top: 0 }])
    .jpeg()
    .toBuffer();
}
test.beforeAll(async () => {
  await mkdir(path.dirname(FILM), { recursive: true });
  const scenes = await Promise.all([DOG, STREET].map(frameOf));
  await writeFile(FILM, Buffer.concat(scenes.flatMap((frame) => Array(FRAMES_A_SCENE).fill(frame))));
});
test.use({
  launchOptions: chromiumOptions("--use-fake-device-for-media-stream", `--use-file-for-fake-video-capture=${FILM}`),
  permissions: ["camera"],
});

// These tests know this model's words.
test.beforeEach(({ page }) => onlyModel(page));

const shutter = (page: Page) => page.getByRole("button", { name: "Take a snapshot" });
const cameraButton = (page: Page) => page.getByRole("button", { name: "Camera", exact: true });

async function streamOn(page: Page) {
  await expect(shutter(page)).toBeEnabled();
  return page.locator("video").evaluateHandle((video: HTMLVideoElement) => video.srcObject as MediaStream);
}
const expectOff = (stream: Awaited<ReturnType<typeof streamOn>>) =>
  expect.poll(() => stream.evaluate(({ active }) => active)).toBe(false);

async function openCamera(page: Page) {
  await page.goto("./");
  await cameraButton(page).click();
}

test("the preview is mirrored, the snapshot is not, and the camera goes off", async ({ page }) => {
  await openCamera(page);
  const stream = await streamOn(page);
  await expect(page.locator(".preview")).toHaveCSS("scale", "-1 1");
  await shutter(page).click();
  await expect(captionIn(page)).toHaveText(/\b(dog|street|sidewalk|city|building)\b/);
  await expectOff(stream);
  const [red, green] = await page
    .getByTestId("photo")
    .locator("img")
    .evaluate(async (image: HTMLImageElement) => {
      const context = new OffscreenCanvas(8, 8).getContext("2d");
      context.drawImage(await createImageBitmap(image), 0, 0);
      return [...context.getImageData(4, 4, 1, 1).data];
    });
  expect(red - green).toBeGreaterThan(180);
});

test("live captions follow the scene, hold while it is still, and put the attention on the video", async ({ page }) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    self.captions = 0;
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message.path?.[0] === "caption") self.captions++;
      post.call(this, message, ...rest);
    };
  });
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto("./");
  await expect(page.getByText("Ready", { exact: true })).toBeVisible();
  await cameraButton(page).click();
  const stream = await streamOn(page);
  await page.getByLabel("Live captions").check();
  const live = page.getByTestId("live-caption");
  await expect(live).toHaveText(ABOUT_A_DOG);
  await expect(live).not.toHaveText(ABOUT_A_DOG);

  // A paused video shows no new frame, which keeps the caption still for the rest.
  const { captions, scenes } = await page.locator("video").evaluate((video: HTMLVideoElement, frames) => {
    video.pause();
    return { captions: self.captions, scenes: 2 + (video.currentTime * 30) / frames };
  }, FRAMES_A_SCENE);
  expect(captions).toBeGreaterThan(1);
  expect(captions).toBeLessThanOrEqual(scenes);

  const announced = page.getByRole("dialog").getByRole("status");
  await expect.poll(async () => (await announced.textContent()) === (await live.textContent())).toBe(true);
  const veil = () => page.locator(".preview canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  const ofAllWords = await veil();
  await live.getByRole("button").nth(1).click();
  await expect.poll(veil).not.toBe(ofAllWords);
  await expectAccessible(page);

  await page.keyboard.press("Escape");
  await expectOff(stream);
  await expect(cameraButton(page)).toBeFocused();
});

test("an unsure live caption is announced as such", async ({ page, context }) => {
  await context.route("**/models/flickr8k/manifest.json", async (route) =>
    route.fulfill({ json: { ...(await (await route.fetch()).json()), doubt: { leastConfidence: 0.99 } } }),
  );
  await openCamera(page);
  await page.getByLabel("Live captions").check();
  await expect(page.getByRole("dialog").getByRole("status")).toHaveText(/^\w.+\. The model is unsure of this\.$/);
});

test("the camera goes off in a hidden tab, says when it is unplugged, and comes back", async ({ page }) => {
  const setHidden = (value: boolean) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  await openCamera(page);
  const first = await streamOn(page);
  await setHidden(true);
  await expectOff(first);
  await setHidden(false);

  const second = await streamOn(page);
  await second.evaluate((stream) => void stream.getVideoTracks()[0].dispatchEvent(new Event("ended")));
  await expect(page.getByRole("alert")).toContainText("disconnected");
  await expect(shutter(page)).toBeDisabled();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(shutter(page)).toBeEnabled();
});

test("a refused camera is explained", async ({ page, context }) => {
  await context.clearPermissions();
  await context.grantPermissions([]);
  await openCamera(page);
  await expect(page.getByRole("alert")).toContainText("not allowed to use the camera");
});
