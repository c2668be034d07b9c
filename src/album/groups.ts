import type { Folder } from "./folder.ts";

export const GROUP_BYTES = 32e6;

/**
 * The names in order, in groups that are small enough to hold at once. A browser reads files together for a third of
 * what they cost one by one, but each may be a quarter of a gigabyte. One of unknown size is alone.
 */
export async function groupsToRead(folder: Pick<Folder, "sizeOf">, names: string[]): Promise<string[][]> {
  const sizes = await Promise.all(names.map((name) => folder.sizeOf?.(name).catch(() => undefined)));
  const groups: string[][] = [];
  let bytes = Infinity;
  for (const [at, size = Infinity] of sizes.entries()) {
    bytes += size;
    if (bytes > GROUP_BYTES) {
      groups.push([]);
      bytes = size;
    }
    groups[groups.length - 1].push(names[at]);
  }
  return groups;
}
