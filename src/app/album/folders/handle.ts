import { ChangedError, type Folder } from "../../../album/folder.ts";
import { baseOf, isAlbumFile } from "../../../album/names.ts";
import { checkSize } from "../../../photo/header.ts";

const versionOf = ({ size, lastModified }: File) => `${size}-${lastModified}`;

const ALLOW = "Allow writing there, or download a zip";
/** By the name of the browser's error, whose own words say nothing of what to do. */
const REMEDIES = new Map([
  ["QuotaExceededError", "Free some space on the disk, and save again"],
  ["NoModificationAllowedError", ALLOW],
  ["NotAllowedError", ALLOW],
]);

function withRemedy(cause: unknown, name: string): never {
  const remedy = REMEDIES.get((cause as Error).name);
  throw remedy ? new Error(`${name} cannot be written. ${remedy}.`, { cause }) : cause;
}

/** A folder that the browser lets the page write to. */
export function handleFolder(root: FileSystemDirectoryHandle, onUnreadable: (folder: string) => void): Folder {
  /** A handle stands for a path, whatever file is there by now. To look one up again costs a call for each step. */
  const listed = new Map<string, FileSystemFileHandle>();

  async function parentOf(name: string): Promise<FileSystemDirectoryHandle> {
    let folder = root;
    for (const step of name.split("/").slice(0, -1)) folder = await folder.getDirectoryHandle(step);
    return folder;
  }

  async function fileOf(name: string): Promise<File | undefined> {
    try {
      const handle = listed.get(name) ?? (await (await parentOf(name)).getFileHandle(baseOf(name)));
      return await handle.getFile();
    } catch (error) {
      if ((error as Error).name !== "NotFoundError") throw error;
    }
  }

  async function walk(folder: FileSystemDirectoryHandle, path: string): Promise<void> {
    try {
      for await (const [name, entry] of folder.entries()) {
        if (entry.kind === "file" && isAlbumFile(name)) listed.set(path + name, entry);
        if (entry.kind === "directory" && !name.startsWith(".")) await walk(entry, `${path}${name}/`);
      }
    } catch (error) {
      if (folder === root) throw error;
      onUnreadable(path);
    }
  }

  async function unchanged(name: string, version?: string): Promise<File | undefined> {
    const file = await fileOf(name);
    if (version !== (file && versionOf(file))) throw new ChangedError(name);
    return file;
  }

  return {
    async list() {
      listed.clear();
      await walk(root, "");
      return [...listed.keys()];
    },
    sizeOf: async (name) => (await fileOf(name))?.size,
    async read(name) {
      const file = await fileOf(name);
      if (!file) return undefined;
      checkSize(file.size);
      return { bytes: new Uint8Array(await file.arrayBuffer()), version: versionOf(file) };
    },
    async write(name, bytes, version) {
      const former = await unchanged(name, version);
      const parent = await parentOf(name);
      const handle = await parent
        .getFileHandle(baseOf(name), { create: true })
        .catch((error) => withRemedy(error, name));
      try {
        // The browser writes a file apart, which takes this one's place only once it is whole.
        await new Blob([bytes]).stream().pipeTo(await handle.createWritable());
      } catch (error) {
        if (!former) await parent.removeEntry(handle.name);
        withRemedy(error, name);
      }
      return versionOf(await handle.getFile());
    },
    async remove(name, version) {
      await unchanged(name, version);
      await (await parentOf(name)).removeEntry(baseOf(name));
    },
  };
}
