import { strFromU8, unzipSync } from "fflate";
import { expect, onTestFinished, test, vi } from "vitest";
import { memoryFolder } from "../../../album/folder-memory.ts";
import { startZip } from "./zip.ts";

const orderFor = (stem, text, known = {}) => {
  const target = { file: `${stem}.txt`, ...known };
  const photo = { name: `${stem}.jpg`, captions: [], targets: { txt: target, xmp: target, embed: target } };
  return { photo, text, as: "txt" };
};

test("a zip has every batch in order, an empty file for one to be removed, and leaves the folder alone", async () => {
  const folder = memoryFolder(new Map([["a.txt", new Blob(["Old"])]]));
  const zip = startZip(folder);
  await zip.save([orderFor("c", "Été"), orderFor("a", "", { version: "0", isNew: true })]);
  await zip.save([]);
  await zip.save([orderFor("sub/b", "Two")]);
  const files = Object.entries(unzipSync(await (await zip.end()).bytes()));
  expect(files.map(([name, bytes]) => [name, strFromU8(bytes)])).toEqual([
    ["c.txt", "Été\n"],
    ["a.txt", ""],
    ["sub/b.txt", "Two\n"],
  ]);
  expect(folder.written.size).toBe(0);
});

test("a zip for which the browser has no room ends in advice", async () => {
  const blob = vi.spyOn(Response.prototype, "blob").mockRejectedValue(new TypeError("Failed to fetch"));
  onTestFinished(() => blob.mockRestore());
  const zip = startZip(memoryFolder(new Map()));
  await expect(zip.save([orderFor("a", "One")])).rejects.toThrow("no room");
  await expect(zip.end()).rejects.toThrow("no room");
});
