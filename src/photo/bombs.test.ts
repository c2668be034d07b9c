import { expect, onTestFinished, test, vi } from "vitest";
import { decodePhoto } from "./decode-node.ts";
import { codecFile } from "./decoders/codec-files-node.ts";
import { bombs, ENDLESS_SVG } from "./testing/bombs-node.ts";

const BOMBS = await bombs();
/** Of this file's own process, with the decoders' thread. */
const peakMegabytes = () => process.resourceUsage().maxRSS / 1024;
const PEAK_BEFORE = peakMegabytes();
const BLACK = Buffer.from('<svg viewBox="0 0 99 1"><rect width="99" height="1"/></svg>');
const isBlack = async () => (await decodePhoto(BLACK)).data[0] === 0;

test.for(Object.entries(BOMBS))("%s is refused in little memory", async ([_, [file, refusal]]) => {
  await expect(decodePhoto(file)).rejects.toMatchObject({
    name: "PhotoError",
    message: expect.stringMatching(refusal),
  });
  expect(peakMegabytes() - PEAK_BEFORE).toBeLessThan(500);
});

test.for(["libheif", "libjxl"] as const)("%s cannot take more than 2 GB", async (name) => {
  const module = await WebAssembly.compile(await codecFile(name));
  const imports = new Proxy({}, { get: () => new Proxy({}, { get: () => () => {} }) });
  const { exports } = await WebAssembly.instantiate(module, imports);
  const memory = Object.values(exports).find((value) => value instanceof WebAssembly.Memory);
  const pagesLeft = (2 ** 31 - memory.buffer.byteLength) / 2 ** 16;
  expect(() => memory.grow(pagesLeft + 1)).toThrow(/Maximum memory size/);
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
