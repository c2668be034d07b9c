import { expect, test } from "vitest";
import { memoryFolder } from "./folder-memory.ts";
import { GROUP_BYTES, groupsToRead } from "./groups.ts";

test("files are read together until a group is full, and a larger or unknown one alone", async () => {
  const shares = { a: 0.5, b: 0.5, c: 0.25, d: 8, e: 0, f: 0.25, h: 0.25 };
  const files = Object.entries(shares).map(([name, share]) => [name, { size: share * GROUP_BYTES } as Blob] as const);
  const groups = await groupsToRead(memoryFolder(new Map(files)), [..."abcdefgh"]);
  expect(groups.map((group) => group.join(""))).toEqual(["ab", "c", "d", "ef", "g", "h"]);
});

test("a folder that cannot tell sizes is read one file at a time", async () => {
  for (const folder of [{}, { sizeOf: () => Promise.reject(new Error("permission denied")) }]) {
    expect(await groupsToRead(folder, ["a", "b"])).toEqual([["a"], ["b"]]);
  }
});
