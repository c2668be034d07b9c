import { hash, randomBytes } from "node:crypto";
import fs, { type BigIntStats } from "node:fs";
import { hostname } from "node:os";
import path from "node:path";

// All of this is synchronous, so that no signal's handler and no closed pipe can end the process part way through.

const DRAFT_PREFIX = `.trigate-${hash("sha256", hostname()).slice(0, 8)}-`;
const swept = new Set<string>();

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** For what some file systems, such as a camera card's, or some users are not able to do. */
function attempt(action: () => void): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

/** Another user's process refuses the signal too, but with EPERM. */
function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/** Removes the drafts of this machine's processes that were killed outright. */
function sweep(folder: string): void {
  if (swept.has(folder)) return;
  swept.add(folder);
  const listing = fs.opendirSync(folder);
  for (let entry = listing.readSync(); entry; entry = listing.readSync()) {
    const { name } = entry;
    const writer = name.startsWith(DRAFT_PREFIX) && /-(\d+)-\w+\.tmp$/.exec(name)?.[1];
    if (writer && hasEnded(Number(writer))) attempt(() => fs.rmSync(path.join(folder, name)));
  }
  listing.closeSync();
}

function inherit(draft: number, { uid, gid, mode }: BigIntStats): void {
  attempt(() => fs.fchownSync(draft, -1, Number(gid)));
  attempt(() => fs.fchownSync(draft, Number(uid), -1));
  attempt(() => fs.fchmodSync(draft, Number(mode) & 0o7777));
}

interface Replacement {
  /** The file that is there now, whose owner and permissions are kept. */
  former?: BigIntStats;
  keepDate: boolean;
  /** Called at the last moment. It throws if the file is no longer the one to replace. */
  check(): void;
}

/** Writes a hidden draft beside `file`, and then gives it the file's name in one step. */
export function replaceFile(file: string, bytes: Uint8Array, { former, keepDate, check }: Replacement): void {
  const folder = path.dirname(file);
  sweep(folder);
  const draft = path.join(folder, `${DRAFT_PREFIX}${process.pid}-${randomBytes(6).toString("hex")}.tmp`);
  const descriptor = fs.openSync(draft, "wx", former && 0o600);
  try {
    try {
      fs.writeFileSync(descriptor, bytes);
      if (former) {
        inherit(descriptor, former);
        if (keepDate) attempt(() => fs.futimesSync(descriptor, former.atime, former.mtime));
        // Or a power cut could leave the name on a file that never reached the disk.
        fs.fsyncSync(descriptor);
      }
    } finally {
      fs.closeSync(descriptor);
    }
    // Unlike renaming, linking fails if the name has been taken.
    if (!former && attempt(() => fs.linkSync(draft, file))) return;
    check();
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
