import { realpathSync, statSync } from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { contains } from "../photo/find-node.ts";
import type { Site } from "./site-node.ts";

/** Site generators copy these folders to the top of the site. */
const TOP_FOLDERS = ["", "public", "static"];
const REMOTE = /^([a-z][a-z0-9+.-]*:|[/\\]{2})/i;
const ROOTED = /^[/\\]/;

export type Source = { file: string } | { dataUrl: string };
export type Location = Source | { problem: "remote" | "unresolved"; detail?: string };

function candidatesFor(address: string, base: string, page: string, root: string): string[] {
  try {
    // Browsers forgive a percent sign that starts no escape.
    const url = new URL(address.replace(/%(?![0-9a-f]{2})/gi, "%25"), new URL(base, pathToFileURL(page)));
    if (!ROOTED.test(address) && !ROOTED.test(base)) return [fileURLToPath(url)];
    const inSite = decodeURIComponent(url.pathname.replace(/^\/[a-z]:/i, ""));
    return TOP_FOLDERS.map((folder) => path.join(root, folder, inSite));
  } catch {
    return [];
  }
}

/** Synchronous, since a trip through the thread pool costs several times what these calls do. */
function realFileAt(candidate: string): string | undefined {
  try {
    return statSync(candidate).isFile() ? realpathSync.native(candidate) : undefined;
  } catch {
    return undefined;
  }
}

/** Where the image is that the file `page` names, below its `<base>` if it has one. */
export function locate(written: string, page: string, site: Site, base = ""): Location {
  const address = written.trim();
  if (address === "") return { problem: "unresolved" };
  if (/^data:/i.test(address)) return { dataUrl: address };
  if (REMOTE.test(address) || REMOTE.test(base.trim())) return { problem: "remote" };

  for (const candidate of candidatesFor(address, base.trim(), page, site.root)) {
    const file = realFileAt(candidate);
    if (!file) continue;
    if (contains(site.folder, file) || contains(site.root, file)) return { file };
    return { problem: "unresolved", detail: "it lies outside the folder; see --root" };
  }
  return { problem: "unresolved", ...(ROOTED.test(address) && { detail: "see --root" }) };
}
