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
  await ask();
});
afterAll(() => void command.kill());

function ask(query = {}, options: RequestInit = {}, key = address.searchParams.get("review")) {
  const url = new URL(`/folder?${new URLSearchParams(query)}`, address);
  return fetch(url, { ...options, headers: key ? { Authorization: `Bearer ${key}` } : {} });
}
const posting = (...given) => ({ method: "POST", body: JSON.stringify(given) });
const survey = async (name) => (await (await ask({ call: "survey" }, posting([name], true))).json())[0];
const save = async (photo, text) =>
  (await (await ask({ call: "save" }, posting([{ photo, text, as: "txt" }]))).json())[0];
const aimedAt = (target) => ({ name: "dog.jpg", captions: [], targets: { txt: target, xmp: target, embed: target } });

test("only the page with the key gets an answer", async () => {
  expect(await (await ask()).json()).toEqual({ title: "album", write: "txt", names: ["dog.jpg"], problems: [] });
  for (const key of [null, "guess", "x".repeat(32)]) {
    expect((await ask({}, {}, key)).status).toBe(403);
    expect((await ask({ file: "dog.jpg" }, {}, key)).status).toBe(403);
    expect((await ask({ call: "save" }, posting([]), key)).status).toBe(403);
  }
  const preflight = await ask({ file: "dog.jpg" }, { method: "OPTIONS" }, null);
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
  const refusal = { failure: expect.stringMatching(/inside this folder|run.sh is no .txt file/) };
  expect((await ask({ file })).status).toBe(422);
  expect(await survey(file)).toMatchObject(refusal);
  expect(await save(aimedAt({ file }), "changed")).toMatchObject(refusal);
  expect(await save(aimedAt({ file, version: "1", isNew: true }), "")).toMatchObject(refusal);
  expect(await readdir(scratch("outside"))).toEqual(["secret.txt"]);
  expect(await readFile(scratch("outside", "secret.txt"), "utf8")).toBe("secret");
});

test("a file is replaced only by one who has read it as it is", async () => {
  const { photo: blind } = await survey("dog.jpg");
  const { photo: first } = await save(blind, "One.");
  expect(await save(blind, "Blind.")).toMatchObject({ isChanged: true });
  expect(await save(first, "Second.")).toMatchObject({ photo: { captions: [{ text: "Second." }] } });
  expect(await save(first, "Stale.")).toMatchObject({ isChanged: true });
  expect(await readFile(scratch("album", "dog.txt"), "utf8")).toBe("Second.\n");
});

test("a call that is unknown or malformed is refused, and the server carries on", async () => {
  expect((await ask({ call: "constructor" }, posting())).status).toBe(405);
  for (const body of ["", "[[", "7", "[[null]]"]) {
    expect((await ask({ call: "save" }, { method: "POST", body })).status).toBe(422);
  }
  expect(await survey("dog.jpg")).toHaveProperty("hash");
});

test.each([
  ["missing", "is not a folder"],
  ["outside", "has no photos"],
])("reviewing %s is a wrong call", async (folder, message) => {
  const { status, stderr } = await run(["review", scratch(folder), "--no-open"]);
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});
