import { checkSize, MAX_BYTES } from "../photo/header.ts";
import { ChangedError, type Folder } from "./folder.ts";

/** Files that cannot be written in place, such as dropped ones. What is written is collected in `written`. */
export function memoryFolder(files: Map<string, Blob>): Folder & { written: Map<string, Blob> } {
  const written = new Map<string, Blob>();
  const writes = new Map<string, number>();
  const blobOf = (name: string) => written.get(name) ?? files.get(name);
  const versionOf = (name: string) => String(writes.get(name) ?? 0);
  return {
    written,
    list: async () => [...new Set([...files.keys(), ...written.keys()])],
    sizeOf: async (name) => blobOf(name)?.size,
    async read(name) {
      const blob = blobOf(name);
      if (blob) checkSize(blob.size, MAX_BYTES, "a file");
      return blob && { version: versionOf(name), bytes: new Uint8Array(await blob.arrayBuffer()) };
    },
    async write(name, bytes, version) {
      if (version !== (blobOf(name) && versionOf(name))) throw new ChangedError(name);
      written.set(name, new Blob([bytes]));
      writes.set(name, (writes.get(name) ?? 0) + 1);
      return versionOf(name);
    },
    async remove(name, version) {
      if (version !== versionOf(name) || !written.delete(name)) throw new ChangedError(name);
    },
  };
}
