import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ChangedError } from "./folder.ts";
import { diskFolder } from "./folder-node.ts";

const NEW = new TextEncoder().encode("new");
let top = "";
const at = (...parts) => path.join(top, "album", ...parts);
const textOf = (name) => fs.readFileSync(at(name), "utf8");
const replace = async (folder, name) => folder.write(name, NEW, (await folder.read(name))?.version);
const failing = (code, errno) => () => {
  throw Object.assign(new Error(code), { code, errno });
};

beforeEach(() => {
  top = fs.mkdtempSync(path.join(tmpdir(), "trigate-folder-"));
  fs.mkdirSync(at("sub"), { recursive: true });
  for (const name of ["a.jpg", "sub/b.txt", "../outside.txt", ".secret.txt"]) fs.writeFileSync(at(name), "old");
});
afterEach(() => {
  vi.restoreAllMocks();
  fs.rmSync(top, { recursive: true });
});

function expectUntouched() {
  expect(fs.readdirSync(at())).toEqual([".secret.txt", "a.jpg", "sub"]);
  expect(textOf("a.jpg")).toBe("old");
}

test("a photo keeps its permissions and date, and its other hard links keep the old bytes", async () => {
  fs.chmodSync(at("a.jpg"), 0o640);
  fs.utimesSync(at("a.jpg"), 1e9, 1e9);
  fs.linkSync(at("a.jpg"), at("backup.jpg"));
  const folder = diskFolder(at());
  const before = await folder.read("a.jpg");
  const version = await replace(folder, "a.jpg");
  expect(version).toBe((await folder.read("a.jpg")).version);
  expect(version).not.toBe(before.version);
  expect(fs.statSync(at("a.jpg"))).toMatchObject({ mode: 0o100640, mtimeMs: 1e12 });
  expect([textOf("a.jpg"), textOf("backup.jpg")]).toEqual(["new", "old"]);
});

test("a file that was made, changed or removed meanwhile is not written", async () => {
  const folder = diskFolder(at());
  await expect(folder.write("a.jpg", NEW, undefined)).rejects.toThrow(ChangedError);
  const { version } = await folder.read("sub/b.txt");
  fs.writeFileSync(at("sub/b.txt"), "edited");
  await expect(folder.write("sub/b.txt", NEW, version)).rejects.toThrow(ChangedError);
  await expect(folder.write("gone.txt", NEW, version)).rejects.toThrow(ChangedError);
  expectUntouched();
});

test.each(["a.jpg", "a.txt"])("nor is %s, if that happens during the writing", async (name) => {
  const { closeSync } = fs;
  vi.spyOn(fs, "closeSync").mockImplementationOnce((descriptor) => {
    closeSync(descriptor);
    fs.writeFileSync(at(name), "theirs");
  });
  await expect(replace(diskFolder(at()), name)).rejects.toThrow(ChangedError);
  expect(textOf(name)).toBe("theirs");
});

test("a full disk leaves the file as it was, and no draft", async () => {
  vi.spyOn(fs, "writeFileSync").mockImplementationOnce(failing("ENOSPC", -28));
  await expect(replace(diskFolder(at()), "a.jpg")).rejects.toThrow("a.jpg cannot be written (no space left on device)");
  expectUntouched();
});

test("only a sidecar is removed, and only as it was read", async () => {
  const folder = diskFolder(at());
  const remove = async (name) => folder.remove(name, (await folder.read(name)).version);
  await expect(remove("a.jpg")).rejects.toThrow("no sidecar");
  await expect(folder.remove("sub/b.txt", "earlier")).rejects.toThrow(ChangedError);
  await remove("sub/b.txt");
  expect(await folder.list()).toEqual(["a.jpg"]);
});

test("a disk without hard links takes new files", async () => {
  vi.spyOn(fs, "linkSync").mockImplementation(failing("EPERM", -1));
  await replace(diskFolder(at()), "a.txt");
  expect(textOf("a.txt")).toBe("new");
});

test("a killed run's draft is removed by the next, and a living run's is not", async () => {
  const opened = vi.spyOn(fs, "openSync");
  await replace(diskFolder(at()), "sub/b.txt");
  const living = path.basename(opened.mock.calls[0][0]);
  for (const name of [living, living.replace(`-${process.pid}-`, "-2147483000-")]) fs.writeFileSync(at(name), "");
  await replace(diskFolder(at()), "a.jpg");
  expect(fs.readdirSync(at()).filter((name) => name.endsWith(".tmp"))).toEqual([living]);
});

test.each([false, true])("links and read-only files are refused (dry run: %s)", async (dryRun) => {
  fs.symlinkSync("../a.jpg", at("sub/link.jpg"));
  fs.symlinkSync("nowhere", at("sub/broken.txt"));
  fs.chmodSync(at("a.jpg"), 0o444);
  const folder = diskFolder(at(), { dryRun });
  for (const name of ["sub/link.jpg", "sub/broken.txt"])
    await expect(replace(folder, name)).rejects.toThrow("is a link");
  await expect(replace(folder, "a.jpg")).rejects.toThrow("a.jpg is read-only");
  await replace(folder, "sub/b.txt");
  expect(textOf("sub/b.txt")).toBe(dryRun ? "old" : "new");
  expectUntouched();
});

test("a confined folder reaches nothing hidden or outside", async () => {
  fs.mkdirSync(at("../other"));
  fs.writeFileSync(at("../other/c.jpg"), "old");
  const links = { "out.txt": "../outside.txt", out: "../other", "hidden.txt": ".secret.txt", "in.jpg": "a.jpg" };
  for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, at(link));
  const folder = diskFolder(at(), { confined: true });
  expect(await folder.list()).toEqual(["a.jpg", "in.jpg", "sub/b.txt"]);
  for (const name of ["../outside.txt", "out.txt", "out/c.jpg", "out/new.txt", "hidden.txt", ".secret.txt", "run.sh"]) {
    await expect(folder.read(name)).rejects.toThrow("inside this folder");
    await expect(folder.write(name, NEW, undefined)).rejects.toThrow("inside this folder");
  }
  await replace(folder, "sub/new.txt");
  expect(await diskFolder(at(), { shallow: true }).list()).toEqual(["a.jpg", "hidden.txt", "in.jpg", "out.txt"]);
});
