import { once } from "node:events";
import { cp, readFile, writeFile } from "node:fs/promises";
import { get } from "node:http";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { sandbox } from "../training/testing/sandbox.ts";
import { type Site, serveSite } from "./site-server.ts";
import { run } from "./testing/run.ts";

const scratch = sandbox();
let site: Site;

beforeAll(async () => {
  vi.stubEnv("TRIGATE_MODELS", scratch("models"));
  await cp("public/models/m-rnn", scratch("models", "mon modèle"), { recursive: true });
  await writeFile(scratch("models", "mon modèle", "notes.txt"), "private");
  await writeFile(scratch("manifest.json"), "private");
  site = await serveSite({ port: 0 });
});
afterAll(() => site.close());

/** Unlike `fetch`, this sends the path and the host as they are given. */
async function statusOf(path, headers) {
  const [response] = await once(get(site.url, { path, headers }), "response");
  return response.resume().statusCode;
}

test("the page is isolated, and has no service worker", async () => {
  const page = await fetch(`${site.url}?backend=cpu`);
  expect(await page.text()).toContain("<title>Trigate");
  expect(page.headers.get("Cross-Origin-Embedder-Policy")).toBe("require-corp");
  expect(page.headers.get("Content-Security-Policy")).toContain("connect-src 'self'");
  expect(await statusOf("/service-worker.js")).toBe(404);
});

test("the user's models are listed and served, with one installed meanwhile", async () => {
  await cp("public/models/m-rnn", scratch("models", "later"), { recursive: true });
  const { models } = await (await fetch(`${site.url}models/index.json`)).json();
  expect(models.map(({ name }) => name)).toEqual(["later", "mon modèle"]);
  const manifest = await fetch(`${site.url}models/mon modèle/manifest.json`);
  expect(await manifest.text()).toBe(await readFile("public/models/m-rnn/manifest.json", "utf8"));
});

test.each([
  "/models/mon%20mod%C3%A8le/notes.txt",
  "/models/../manifest.json",
  "/models/encoders/..%2f../manifest.json",
  "/../../package.json",
  "/%2e%2e/%2e%2e/package.json",
  "/assets",
  "/%",
])("%s is refused", async (path) => {
  expect([400, 403, 404]).toContain(await statusOf(path));
});

test("a request under another site's name is refused", async () => {
  expect(await statusOf("/", { host: "localhost.example" })).toBe(403);
  expect(await statusOf("/", { host: "localhost:80" })).toBe(200);
});

test("a port that is taken is named", async () => {
  const { port } = new URL(site.url);
  const { stderr, status } = await run(["serve", "--no-open", "--port", port], { env: { TRIGATE_MODELS: "" } });
  expect(stderr).toContain(`Port ${port} is in use`);
  expect(status).toBe(1);
});
