import { expose } from "comlink";
import { expect, onTestFinished, test, vi } from "vitest";
import { startReader } from "./reader.ts";

test("a worker that dies without a word fails its call with advice, and the next call gets another", async () => {
  const insides = [];
  vi.stubGlobal("Worker", function start() {
    const { port1, port2 } = new MessageChannel();
    const number = insides.push(port2);
    expose({ open: () => ({ names: [] }), picture: () => number }, port2);
    return Object.assign(port1, { terminate: () => port1.close() });
  });
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const album = new AbortController();
  onTestFinished(() => {
    album.abort();
    vi.useRealTimers().unstubAllGlobals();
  });
  const { call } = startReader({ kind: "files" }, album.signal);
  const ask = () => call((remote) => remote.picture("a.jpg"));
  expect(await ask()).toBe(1);

  insides[0].close();
  const outcome = ask().catch(({ message }) => message);
  await vi.advanceTimersByTimeAsync(122_000);
  expect(await outcome).toMatch(/stopped \(no answer came in 120 seconds\).*try again/);
  expect(await ask()).toBe(2);
});
