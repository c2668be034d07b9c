import { opendir, realpath, stat } from "node:fs/promises";
import path from "node:path";
import { inNaturalOrder } from "./order.ts";

/** Told of each folder whose files had to be left out. */
export type OnUnreadable = (folder: string, reason: string) => void;

export const contains = (folder: string, other: string): boolean =>
  path.join(other, path.sep).startsWith(path.join(folder, path.sep));

/**
 * The files with these extensions, in any letter case, in a folder and below it, named from there with "/". Hidden
 * ones are skipped, and so are the sub-folders whose real paths `enters` refuses.
 */
export async function findNames(
  top: string,
  extensions: string[],
  onUnreadable: OnUnreadable,
  enters: (real: string) => boolean = () => true,
): Promise<string[]> {
  const wanted = new RegExp(String.raw`\.(${extensions.join("|").replaceAll(".", "\\.")})$`, "i");
  const found: string[] = [];

  /** `trail` holds the real paths of the folders that led here. A link to one of them, or above one, is a loop. */
  async function walk(prefix: string, trail: string[]): Promise<void> {
    const folder = prefix ? path.join(top, prefix.slice(0, -1)) : top;
    try {
      const real = await realpath(folder);
      if (trail.some((step) => contains(real, step)) || (trail.length > 0 && !enters(real))) return;
      // A few entries at a time: all of a large folder's would take several times the memory of its names.
      for await (const entry of await opendir(folder, { bufferSize: 256 })) {
        if (entry.name.startsWith(".")) continue;
        const name = prefix + entry.name;
        const target = entry.isSymbolicLink() ? await stat(path.join(top, name)).catch(() => undefined) : entry;
        if (target?.isDirectory()) await walk(`${name}/`, [...trail, real]);
        // A broken link is listed, so that the photo it stood for is reported.
        else if ((!target || target.isFile()) && wanted.test(name)) found.push(name);
      }
    } catch (error) {
      onUnreadable(folder, `this folder cannot be read (${(error as NodeJS.ErrnoException).code})`);
    }
  }

  await walk("", []);
  return found.sort(inNaturalOrder);
}

/** The same files, by their paths. */
export const findFiles = async (...[top, ...rest]: Parameters<typeof findNames>): Promise<string[]> =>
  (await findNames(top, ...rest)).map((name) => path.join(top, name));
