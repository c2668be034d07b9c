import { once } from "node:events";
import { copyFile, mkdir, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { sandbox } from "../training/testing/sandbox.ts";
import { run, start } from "./testing/run.ts";

const scratch = sandbox();
let command: ReturnType<typeof start>;
let address: URL;

beforeAll(async () => {
  await mkdir(scratch("album", ".private"), { recursive: true });
  await mkdir(scratch("outside"));
  await copyFile("public/samples/dog.jpg", scratch("album", "dog.jpg"));
  for (const file of ["outside/secret.txt", "album/.private/secret.txt", "album/run.sh"]) {
    await writeFile(scratch(file), "secret");
  }
  await symlink(scratch("outside"), scratch("album", "linked"));
  await symlink(scratch("outside", "secret.txt"), scratch("album", "link.txt"));
  command = start(["review", scratch("album"), "--no-open", "--port", "0"]);
  address = new URL(String((await once(command.stdout, "data"))[0]));
});
afterAll(() => void command.kill());

function ask(file?: string, { headers, ...options }: RequestInit = {}, key = address.searchParams.get("review")) {
  const url = new URL(file === undefined ? "/folder" : `/folder?${new URLSearchParams({ file })}`, address);
  return fetch(url, { ...options, headers: { ...headers, ...(key && { Authorization: `Bearer ${key}` }) } });
}

test("only the page with the key gets an answer", async () => {
  expect(await (await ask()).json()).toEqual({ title: "album", write: "txt", files: ["dog.jpg"] });
  for (const key of [null, "guess", "x".repeat(32)]) {
    expect((await ask(undefined, {}, key)).status).toBe(403);
    expect((await ask("dog.jpg", {}, key)).status).toBe(403);
    expect((await ask("new.txt", { method: "PUT", body: "text" }, key)).status).toBe(403);
  }
  const preflight = await ask("dog.jpg", { method: "OPTIONS" }, null);
  expect(preflight.headers.has("Access-Control-Allow-Origin")).toBe(false);
});

test.each([
  "../outside/secret.txt",
  "linked/secret.txt",
  "linked/new.txt",
  "link.txt",
  ".private/secret.txt",
  "run.sh",
])("%s is out of reach", async (file) => {
  expect((await ask(file)).status).toBe(422);
  expect((await ask(file, { method: "PUT", body: "changed" })).status).toBe(422);
  expect((await ask(file, { method: "DELETE", headers: { "If-Match": '"1"' } })).status).toBe(422);
  expect(await readdir(scratch("outside"))).toEqual(["secret.txt"]);
  expect(await readFile(scratch("outside", "secret.txt"), "utf8")).toBe("secret");
});

test("a file is replaced only by one who has read it as it is", async () => {
  const put = (body: string, version?: string) =>
    ask("dog.txt", { method: "PUT", body, headers: version ? { "If-Match": version } : {} });
  const first = (await put("One.")).headers.get("ETag");
  expect((await put("Blind.")).status).toBe(412);
  expect((await put("Second.", first)).status).toBe(200);
  expect((await put("Stale.", first)).status).toBe(412);
  expect(await readFile(scratch("album", "dog.txt"), "utf8")).toBe("Second.");
});

test.each([
  ["missing", "is not a folder"],
  ["outside", "has no photos"],
])("reviewing %s is a wrong call", async (folder, message) => {
  const { status, stderr } = await run(["review", scratch(folder), "--no-open"]);
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});
