import { preview } from "vite";
import { COMPUTE_NOTHING, POSE_AS_HARDWARE } from "./testing/faults.ts";
import { ABOUT_A_DOG, test as base, DOG, expect, expectAccessible, prepareWorkers, STREET } from "./testing/page.ts";

/** The checkout on a plain static host: no bundler, and no isolation headers. */
const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async baseURL({}, use) {
    const options = { configFile: false, appType: "mpa", logLevel: "error" } as const;
    const host = await preview({ ...options, preview: { port: 0 }, build: { outDir: "." } });
    await use(host.resolvedUrls?.local[0]);
    await host.close();
  },
});

test.beforeEach(({ page }) => page.goto("examples/alt-text/"));

test("the example suggests alt text, and downloads no model until it is asked", async ({ page, requests }) => {
  const [suggest, alt] = [page.getByRole("button", { name: "Suggest alt text" }), page.getByLabel("Alt text")];
  await page.getByLabel("Photo").setInputFiles({ name: "a.jpg", mimeType: "image/jpeg", buffer: Buffer.from("no") });
  await expect(suggest).toBeEnabled();
  expect(requests.filter((request) => request.includes("/models/"))).toEqual([]);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  await suggest.click();
  await expect(page.getByRole("status")).toContainText("No suggestion: not a");

  await page.getByLabel("Photo").setInputFiles(DOG);
  await suggest.click();
  await expect(alt).toHaveValue(/^[A-Z].+\.$/);
  await expect(alt).toHaveAttribute("lang", "en");
  await expectAccessible(page);
});

test("the library takes every form of photo, reports progress, aborts and names its errors", async ({ page }) => {
  const outcome = await page.evaluate(async (address) => {
    const { loadCaptioner } = await import("trigate");
    const failureOf = (call) => call.then(String, (error) => `${error.name}: ${error.message}`);
    const options = { model: "flickr8k", modelsUrl: "/public/models" };
    const early = new AbortController();
    const failures = [
      await failureOf(loadCaptioner({ modelsUrl: "/nowhere" })),
      await failureOf(loadCaptioner({ ...options, signal: early.signal, onProgress: () => early.abort() })),
    ];

    let share = 0;
    const captioner = await loadCaptioner({ ...options, onProgress: ({ done, total }) => (share = done / total) });
    const blob = await (await fetch(address)).blob();
    const bitmap = await createImageBitmap(blob);
    const image = Object.assign(new Image(), { src: address });
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><text y="7" font-size="9">a</text></svg>';
    const { language } = await captioner.caption(new Blob([svg]));
    const forms = [address, blob, await blob.arrayBuffer(), bitmap, image];
    const results = await Promise.all(forms.map((photo) => captioner.caption(photo)));

    failures.push(await failureOf(captioner.caption(blob, { mention: ["dgo"] })));
    const waiting = captioner.caption(blob);
    captioner.dispose();
    failures.push(await failureOf(waiting));
    return { texts: results.map(({ text }) => text), language, share, isBitmapOpen: bitmap.width > 0, failures };
  }, `/${DOG}`);

  expect(outcome).toEqual({
    texts: Array(5).fill(expect.stringMatching(ABOUT_A_DOG)),
    language: "en",
    share: 1,
    isBitmapOpen: true,
    failures: [/^ModelError: .*models --out/, /^AbortError/, /^SteeringError: .*dgo/, /^AbortError/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  });
});

test("the library leaves a GPU that computes wrong numbers, and outlives its worker", async ({ page }) => {
  await prepareWorkers(page, `${POSE_AS_HARDWARE}; ${COMPUTE_NOTHING}`);
  const { texts, forced } = await page.evaluate(async (address) => {
    const { loadCaptioner } = await import("trigate");
    const options = { model: "m-rnn", modelsUrl: "/public/models" };
    const forced = await loadCaptioner({ ...options, backend: "webgpu" }).catch(({ message }) => message);

    const workers = [];
    window.Worker = new Proxy(Worker, { construct: (real, args) => workers[workers.push(new real(...args)) - 1] });
    const captioner = await loadCaptioner(options);
    const before = await captioner.caption(address);
    for (const worker of workers) worker.dispatchEvent(new ErrorEvent("error", { message: "out of memory" }));
    return { forced, texts: [before.text, (await captioner.caption(address)).text] };
  }, `/${DOG}`);
  expect(forced).toContain("wrong answers");
  expect(texts).toEqual([expect.stringMatching(ABOUT_A_DOG), texts[0]]);
});

test("photos are embedded beside their sentences, as under Node", async ({ page }) => {
  const inputs = [{ text: "a dog qwzx on the grass" }, { text: "buildings on a city street" }, DOG, STREET];
  const embeddings = await page.evaluate(async (inputs) => {
    const { loadCaptioner } = await import("trigate");
    const captioner = await loadCaptioner({ model: "flickr8k", modelsUrl: "/public/models" });
    return Promise.all(inputs.map((input) => captioner.embed(typeof input === "string" ? `/${input}` : input)));
  }, inputs);
  const cosine = (a, b) => a.vector.reduce((sum, value, at) => sum + value * b.vector[at], 0);
  const [aboutDog, aboutStreet, dog, street] = embeddings;
  expect(embeddings.map(({ unknown }) => unknown)).toEqual([["qwzx"], [], [], []]);
  expect(cosine(aboutDog, dog)).toBeGreaterThan(cosine(aboutDog, street));
  expect(cosine(aboutStreet, street)).toBeGreaterThan(cosine(aboutStreet, dog));

  const inNode = await (await import("trigate")).loadCaptioner({ model: "flickr8k", threads: 1 });
  for (const [at, input] of inputs.entries())
    expect(cosine(embeddings[at], await inNode.embed(input))).toBeCloseTo(1, 1);
  inNode.dispose();
});
