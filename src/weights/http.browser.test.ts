import { afterEach, expect, test, vi } from "vitest";
import { BadFileError } from "./files.ts";
import { httpFiles } from "./http.ts";
import { forgetAllBut, store, storedFiles, storePiece } from "./stored.ts";

const folder = new URL("/models/some/", location.href);
const files = httpFiles(folder);
const GOOD = Uint8Array.of(1, 2, 3);

async function verify(bytes) {
  if (bytes.join() !== GOOD.join()) throw new BadFileError("altered");
}
const hostAnswers = (respond) =>
  vi.spyOn(globalThis, "fetch").mockImplementation(async (_, { headers }) => respond(headers?.Range));
const stored = async (file) => (await caches.match(new URL(file, folder)))?.bytes();

afterEach(async () => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  for (const name of await caches.keys()) await caches.delete(name);
});

test("a verified file is downloaded once, and its bytes are counted both times", async () => {
  const host = hostAnswers(() => new Response(GOOD));
  const onBytes = vi.fn();
  expect(await files.read("a.bin", { verify, onBytes })).toEqual(GOOD);
  await expect.poll(() => stored("a.bin")).toEqual(GOOD);
  expect(await files.read("a.bin", { verify, onBytes })).toEqual(GOOD);
  expect(host).toHaveBeenCalledOnce();
  expect(onBytes.mock.calls).toEqual([[3], [3]]);
});

test("a manifest is asked for every time", async () => {
  const host = hostAnswers(() => new Response("{}"));
  await files.read("manifest.json");
  await files.read("manifest.json");
  expect(host).toHaveBeenCalledTimes(2);
  expect(await caches.keys()).toEqual([]);
});

test("a file damaged in storage is downloaded again and replaced", async () => {
  await (await caches.open("trigate-weights")).put(new URL("a.bin", folder), new Response("rot"));
  hostAnswers(() => new Response(GOOD));
  expect(await files.read("a.bin", { verify })).toEqual(GOOD);
  await expect.poll(() => stored("a.bin")).toEqual(GOOD);
});

test("a full disk loses nothing", async () => {
  const put = vi.spyOn(Cache.prototype, "put").mockRejectedValue(new DOMException("", "QuotaExceededError"));
  hostAnswers(() => new Response(GOOD));
  expect(await files.read("a.bin", { verify })).toEqual(GOOD);
  await expect.poll(() => put.mock.calls).toHaveLength(1);
});

test.each([
  ["status 404", () => new Response("", { status: 404 }), /a\.bin is missing/],
  ["its front page", () => new Response("<html>", { headers: { "Content-Type": "text/html" } }), /a\.bin is missing/],
  ["status 503", () => new Response("", { status: 503 }), /status 503/],
  ["other bytes", () => new Response("other"), /altered/],
  ["nothing", () => Promise.reject(new TypeError()), /Check the connection/],
  ["half a file", () => new Response(new ReadableStream({ pull: (body) => body.error() })), /Check the connection/],
])("a host that answers with %s gives a ModelError, and nothing is kept", async (_, respond, message) => {
  hostAnswers(respond);
  await expect(files.read("a.bin", { verify })).rejects.toMatchObject({
    name: "ModelError",
    message: expect.stringMatching(message),
  });
  expect(await storedFiles(folder.href)).toEqual([]);
});

/** Sends these bytes, and then the connection drops. */
function cutAfter(bytes: Uint8Array, status = 200) {
  const chunks = [bytes];
  const pull = (body) => (chunks.length > 0 ? body.enqueue(chunks.pop()) : body.error());
  return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }), { status });
}
const startOf = (range?: string) => Number(range?.match(/^bytes=(\d+)-$/)?.[1] ?? 0);
const rangesAsked = (host) => host.mock.calls.map(([, { headers }]) => headers?.Range);

async function expectWhole() {
  let counted = 0;
  expect(await files.read("a.bin", { verify, onBytes: (count) => (counted += count) })).toEqual(GOOD);
  expect(counted).toBe(GOOD.length);
  await expect.poll(() => storedFiles(folder.href)).toEqual([{ path: "a.bin", isWhole: true }]);
}

test("a download that keeps dropping goes on for as long as it gains", async () => {
  const host = hostAnswers((range) => {
    const from = startOf(range);
    return from < GOOD.length ? cutAfter(GOOD.slice(from, from + 1), 206) : new Response("", { status: 416 });
  });
  await expectWhole();
  expect(rangesAsked(host)).toEqual([undefined, "bytes=1-", "bytes=2-", "bytes=3-"]);
});

test("a download that failed resumes from what it stored", async () => {
  hostAnswers((range) => (range ? Promise.reject(new TypeError()) : cutAfter(GOOD.slice(0, 2))));
  await expect(files.read("a.bin", { verify })).rejects.toThrow(/Check the connection/);
  vi.restoreAllMocks();
  const host = hostAnswers((range) => new Response(GOOD.slice(startOf(range)), { status: 206 }));
  await expectWhole();
  expect(rangesAsked(host)).toEqual(["bytes=2-"]);
});

test("a host that ignores ranges gives the whole file, and one that also always drops is given up", async () => {
  hostAnswers(() => cutAfter(GOOD.slice(0, 2)));
  await expect(files.read("a.bin", { verify })).rejects.toThrow(/Check the connection/);
  hostAnswers(() => new Response(GOOD));
  await expectWhole();
});

test("a connection that falls silent is given up, and the download goes on over another", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const silent = () => new Response(new ReadableStream({ start: (body) => body.enqueue(GOOD.slice(0, 1)) }));
  const host = hostAnswers((range) => (range ? new Response(GOOD.slice(1), { status: 206 }) : silent()));
  const heard = Promise.withResolvers();
  const reading = files.read("a.bin", { verify, onBytes: heard.resolve });
  await heard.promise;
  await vi.advanceTimersByTimeAsync(29_000);
  expect(host).toHaveBeenCalledOnce();
  await vi.advanceTimersByTimeAsync(1000);
  expect(await reading).toEqual(GOOD);
  await expect.poll(() => stored("a.bin")).toEqual(GOOD);
});

test.each([{ verify }, {}])("a request that is never answered is given up (%#)", async (options) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const asked = Promise.withResolvers<AbortSignal>();
  vi.spyOn(globalThis, "fetch").mockImplementation((_, { signal }) => {
    asked.resolve(signal);
    return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  });
  const reading = files.read("a.bin", options).catch(({ message }) => message);
  const signal = await asked.promise;
  await vi.advanceTimersByTimeAsync(119_000);
  expect(signal.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(1000);
  expect(await reading).toMatch(/Check the connection/);
});

test.each([{ verify }, {}])("an answer that never ends is cut off at the limit (%#)", async (options) => {
  hostAnswers(() => new Response(new ReadableStream({ pull: (body) => body.enqueue(GOOD) })));
  await expect(files.read("a.bin", { ...options, maxBytes: 100 })).rejects.toThrow(/a\.bin is too large/);
  expect(await storedFiles(folder.href)).toEqual([]);
});

test("a damaged piece costs one more download", async () => {
  await storePiece(new URL("a.bin", folder), 0, new Blob([Uint8Array.of(9)]));
  const host = hostAnswers((range) => new Response(GOOD.slice(startOf(range)), { status: range ? 206 : 200 }));
  await expectWhole();
  expect(rangesAsked(host)).toEqual(["bytes=1-", undefined]);
});

test("pruning takes pieces too, and leaves another site's files", async () => {
  const other = new URL("/other/models/", folder);
  for (const url of [new URL("a.bin", folder), new URL("b.bin", folder), new URL("b.bin", other)])
    await store(url, GOOD);
  await storePiece(new URL("c.bin", folder), 0, new Blob([GOOD]));
  await forgetAllBut(folder.href, ["a.bin"]);
  expect(await storedFiles(folder.href)).toEqual([{ path: "a.bin", isWhole: true }]);
  expect(await storedFiles(other.href)).toHaveLength(1);
});
