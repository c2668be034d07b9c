import { expect, onTestFinished, test, vi } from "vitest";
import { decodePhoto } from "./decode-node.ts";
import { bombs, ENDLESS_SVG } from "./testing/bombs-node.ts";

const BOMBS = await bombs();
const BLACK = Buffer.from('<svg viewBox="0 0 99 1"><rect width="99" height="1"/></svg>');
const isBlack = async () => (await decodePhoto(BLACK)).data[0] === 0;

test.for(Object.entries(BOMBS))("%s is refused", async ([_, [file, refusal]]) => {
  await expect(decodePhoto(file)).rejects.toMatchObject({
    name: "PhotoError",
    message: expect.stringMatching(refusal),
  });
});

test("an SVG that never ends is stopped, and the file that waits behind it is drawn", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  let refusal: string | undefined;
  void decodePhoto(ENDLESS_SVG).catch(({ message }) => (refusal = message));
  const next = isBlack();
  while (!refusal) {
    vi.advanceTimersByTime(1000);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  expect(refusal).toBe("too intricate to read in 20 seconds");
  expect(await next).toBe(true);
});

test("an SVG that runs out of memory spoils no later one", async () => {
  await expect(decodePhoto(BOMBS["picture.svg"][0])).rejects.toThrow("too intricate");
  expect(await isBlack()).toBe(true);
});
