import { accessSync, type BigIntStats, constants, lstatSync, realpathSync, statSync, unlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { contains, findNames, type OnUnreadable } from "../photo/find-node.ts";
import { checkSize, MAX_BYTES } from "../photo/header.ts";
import { storageFault, systemReason } from "../weights/disk-faults-node.ts";
import { ChangedError, type Folder } from "./folder.ts";
import { ALBUM_EXTENSIONS, isAlbumFile, isPhoto, isSidecar } from "./names.ts";
import { codeOf, replaceFile } from "./replace-node.ts";

export interface DiskOptions {
  /** Reach only an album's own files: nothing hidden, and nothing outside the folder, by ".." or by a link. */
  confined?: boolean;
  /** List no sub-folders. */
  shallow?: boolean;
  /** Refuse what a real write would refuse, and write nothing. */
  dryRun?: boolean;
  onUnreadable?: OnUnreadable;
}

const versionOf = ({ ino, size, mtimeNs }: BigIntStats) => `${ino}-${size}-${mtimeNs}`;
const statusOf = (file: string) => lstatSync(file, { bigint: true, throwIfNoEntry: false });

function inPlainWords(error: unknown, what: string): unknown {
  const reason = systemReason(error);
  return reason ? new Error(`${what} (${reason})`, { cause: error }) : error;
}

/** Renaming needs only the folder's permission, so it would replace a link or a protected file without complaint. */
function writableStatus(file: string, name: string, version: string | undefined): BigIntStats | undefined {
  const status = statusOf(file);
  if (status?.isSymbolicLink()) throw new Error(`${name} is a link, and links are not written through`);
  if (status && !status.isFile()) throw new Error(`${name} is there already, and is not a file`);
  if (version !== (status && versionOf(status))) throw new ChangedError(name);
  if (status && !(Number(status.mode) & 0o222)) throw new Error(`${name} is read-only`);
  if (status) accessSync(file, constants.W_OK);
  accessSync(path.dirname(file), constants.W_OK);
  return status;
}

export function diskFolder(root: string, { confined, shallow, dryRun, onUnreadable }: DiskOptions = {}): Folder {
  const top = realpathSync.native(root);

  function leadsInside(file: string): boolean {
    try {
      const real = realpathSync.native(file);
      return (
        contains(top, real) &&
        !path
          .relative(top, real)
          .split(path.sep)
          .some((part) => part.startsWith("."))
      );
    } catch (error) {
      return codeOf(error) === "ENOENT" && !statusOf(file) && leadsInside(path.dirname(file));
    }
  }

  function fileOf(name: string): string {
    const file = path.join(top, name);
    // On Windows a colon names a drive, or a stream inside a file.
    const isPlain = isAlbumFile(name) && !(process.platform === "win32" && name.includes(":"));
    if (confined && !(isPlain && leadsInside(file))) throw new Error("not a photo or caption file inside this folder");
    return file;
  }

  return {
    async list() {
      const enters = (real: string) => !shallow && (!confined || leadsInside(real));
      const report: OnUnreadable = (folder, reason) =>
        onUnreadable?.(path.join(root, path.relative(top, folder)), reason);
      const names = await findNames(top, ALBUM_EXTENSIONS, report, enters);
      return confined ? names.filter((name) => leadsInside(path.join(top, name))) : names;
    },

    sizeOf: async (name) => statSync(fileOf(name), { throwIfNoEntry: false })?.size,

    async read(name) {
      const file = fileOf(name);
      try {
        // Taken first, so that a change during the reading makes the version an old one.
        const status = statSync(file, { bigint: true });
        if (!status.isFile()) throw new Error("not a file");
        checkSize(Number(status.size), MAX_BYTES, "a file");
        return { bytes: await readFile(file), version: versionOf(status) };
      } catch (error) {
        if (codeOf(error) === "ENOENT") return undefined;
        throw inPlainWords(error, "cannot be read");
      }
    },

    async write(name, bytes, version) {
      const file = fileOf(name);
      try {
        const check = () => writableStatus(file, name, version);
        const former = check();
        if (dryRun) return version ?? "";
        // A scan or a screenshot may have no date but its file's.
        replaceFile(file, bytes, { former, keepDate: isPhoto(name), check });
        return versionOf(lstatSync(file, { bigint: true }));
      } catch (error) {
        const fault = storageFault(error, name, "work on a copy elsewhere");
        throw fault ? new Error(fault, { cause: error }) : inPlainWords(error, `${name} cannot be written`);
      }
    },

    async remove(name, version) {
      const file = fileOf(name);
      if (!isSidecar(name)) throw new Error(`${name} is no sidecar, and only those are removed`);
      try {
        writableStatus(file, name, version);
        if (!dryRun) unlinkSync(file);
      } catch (error) {
        throw inPlainWords(error, `${name} cannot be removed`);
      }
    },
  };
}
