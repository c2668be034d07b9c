import { expect, test } from "vitest";
import { handleFolder } from "./handle.ts";

/** An empty folder of a browser's, in which making a file fails with `onCreate`, or filling it with `onWrite`. */
function failing({ onCreate, onWrite }) {
  const names = new Set();
  const refuse = (kind) => Promise.reject(new DOMException("The operation failed.", kind));
  const root = {
    async getFileHandle(name, { create } = {}) {
      if (!create) return refuse("NotFoundError");
      if (onCreate) return refuse(onCreate);
      names.add(name);
      return { name, createWritable: async () => new WritableStream({ write: () => refuse(onWrite) }) };
    },
    removeEntry: async (name) => void names.delete(name),
  };
  return { names, folder: handleFolder(root, () => {}) };
}

test.each([
  [{ onWrite: "QuotaExceededError" }, "a.txt cannot be written. Free some space on the disk"],
  [{ onCreate: "NoModificationAllowedError" }, "a.txt cannot be written. Allow writing there, or download a zip"],
  [{ onWrite: "NotAllowedError" }, "a.txt cannot be written. Allow writing there, or download a zip"],
  [{ onWrite: "AbortError" }, "The operation failed."],
])("a write that fails with %j says what it can, and leaves no empty file", async (faults, message) => {
  const { names, folder } = failing(faults);
  await expect(folder.write("a.txt", Uint8Array.of(1), undefined)).rejects.toThrow(message);
  expect([...names]).toEqual([]);
});
