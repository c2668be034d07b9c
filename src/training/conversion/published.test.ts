import { once } from "node:events";
import { readdirSync } from "node:fs";
import { readdir, truncate, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { vgg19 } from "../../model/encoders/vgg.ts";
import { recordingReporter, sandbox } from "../testing/sandbox.ts";
import { safetensorsOf } from "../testing/thin-vgg.ts";
import { publishedWeights } from "./published.ts";

const scratch = sandbox();
const FILE = safetensorsOf({ a: { shape: [2, 1], values: Float32Array.of(1.5, -2) } });
const fetchWeights = () => publishedWeights(vgg19, undefined, recordingReporter());

async function publisher(cache, answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    answer(response, request);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close());
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}/`);
  vi.stubEnv("TRIGATE_CACHE", scratch(cache));
  return requests;
}

test("weights are downloaded once", async () => {
  const requests = await publisher("once", (response) => response.end(FILE));
  await fetchWeights();
  expect((await fetchWeights()).checkpoint("a")).toEqual({ shape: [2, 1], values: Float32Array.of(1.5, -2) });
  expect(requests).toEqual(["/timm/vgg19.tv_in1k/resolve/main/model.safetensors"]);
});

test.each([
  ["refused", (response) => response.writeHead(403).end(), /status 403.*--encoder-weights/],
  [
    "dropped",
    (response) => response.writeHead(200, { "content-length": 999 }).write("x", () => response.destroy()),
    /Could not download.*Try again/,
  ],
  ["answered with a page", (response) => response.end("<!doctype html>"), /not a safetensors file.*Try again/],
  ["too large", (response) => response.writeHead(200, { "content-length": 2 ** 31 }).end("x"), /too large/],
])("a download that is %s says so and leaves nothing behind", async (name, answer, message) => {
  await publisher(name, answer);
  await expect(fetchWeights()).rejects.toThrow(message);
  const left = await readdir(scratch(name), { recursive: true, withFileTypes: true });
  expect(left.filter((entry) => entry.isFile())).toEqual([]);
});

test.each([
  ["takes ranges", true],
  ["ignores ranges", false],
])("a download that keeps dropping is finished by a host that %s", async (name, takesRanges) => {
  const ranges = [];
  let drop: () => void;
  await publisher(name, (response, { headers: { range } }) => {
    ranges.push(range);
    const from = takesRanges && range ? Number(/\d+/.exec(range)) : 0;
    response.writeHead(from > 0 ? 206 : 200, { "content-length": FILE.length - from });
    if (ranges.length === 3) return response.end(FILE.subarray(from));
    response.write(FILE.subarray(from, 20 * ranges.length));
    drop = () => response.destroy();
  });
  // Only once the bytes have been taken, since a stream that fails loses those that it holds.
  const reporter = { task: () => ({ update: () => ranges.length < 3 && drop(), end() {} }) };
  const { checkpoint } = await publishedWeights(vgg19, undefined, reporter);
  expect(checkpoint("a").values).toEqual(Float32Array.of(1.5, -2));
  expect(ranges).toEqual([undefined, "bytes=20-", "bytes=40-"]);
});

test("a download that is stopped has written nothing, and is not taken up again", async () => {
  const requests = await publisher("stopped", (response) => response.writeHead(200).write("x"));
  const stop = new AbortController();
  let files: string[] | undefined;
  function update() {
    files = readdirSync(scratch("stopped", "downloads/timm/vgg19.tv_in1k/main"));
    stop.abort();
  }
  const reporter = { task: () => ({ update, end() {} }) };
  await expect(publishedWeights(vgg19, undefined, reporter, stop.signal)).rejects.toThrow(/aborted/);
  expect([files, requests.length]).toEqual([[], 1]);
});

test("a redirect is followed, and a download that was damaged in the cache is made again", async () => {
  const requests = await publisher("again", (response, { url }) =>
    url === "/stored" ? response.end(FILE) : response.writeHead(302, { location: "/stored" }).end(),
  );
  const { sha256 } = await fetchWeights();
  await truncate(scratch("again", "downloads/timm/vgg19.tv_in1k/main/model.safetensors"), 20);
  expect((await fetchWeights()).sha256).toBe(sha256);
  expect(requests).toHaveLength(4);
});

test("a cache that cannot be written to comes with advice", async () => {
  await publisher("a file", (response) => response.end(FILE));
  await writeFile(scratch("a file"), "");
  await expect(fetchWeights()).rejects.toThrow(/cannot be written.*TRIGATE_CACHE/);
});
