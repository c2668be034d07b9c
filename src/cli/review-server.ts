import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { ChangedError, type Folder, reasonOf } from "../album/folder.ts";
import { type Listing, REVIEW_PATH } from "../album/review.ts";
import { MAX_BYTES } from "../photo/header.ts";

type Answer = [status: number, body?: string | Uint8Array, version?: string];

/** Lets the page that knows `key` list, read and write one folder. The folder itself decides what is within reach. */
export function reviewServer(folder: Folder, about: Omit<Listing, "files">) {
  const key = randomBytes(24).toString("base64url");
  const expected = Buffer.from(`Bearer ${key}`);

  /** Another site's page cannot send this header without a leave that is never given, nor can another user guess it. */
  function isOwnPage({ headers }: IncomingMessage): boolean {
    const given = Buffer.from(headers.authorization ?? "");
    return given.length === expected.length && timingSafeEqual(given, expected);
  }

  async function answer(request: IncomingMessage, name: string | null): Promise<Answer> {
    const { method, headers } = request;
    if (!isOwnPage(request))
      return [403, "This address is out of date. Use the one that “trigate review” printed last."];
    if (method === "GET" && name === null) {
      return [200, JSON.stringify({ ...about, files: await folder.list() } satisfies Listing)];
    }
    if (method === "GET" && name !== null) {
      const contents = await folder.read(name);
      return contents ? [200, contents.bytes, contents.version] : [404];
    }
    const version = headers["if-match"]?.slice(1, -1);
    if (method === "DELETE" && name !== null && version) return folder.remove(name, version).then(() => [204]);
    if (method !== "PUT" || name === null) return [405];
    if (!(Number(headers["content-length"]) <= MAX_BYTES)) return [413, `over the limit of ${MAX_BYTES / 1e6} MB`];
    // An upload that is cut short rejects here, before anything is written.
    const bytes = new Uint8Array(await buffer(request));
    return [200, "", await folder.write(name, bytes, version)];
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    const [path, query] = (request.url as string).split("?");
    if (path !== REVIEW_PATH) return false;
    const [status, body, version] = await answer(request, new URLSearchParams(query).get("file")).catch(
      (error): Answer => [error instanceof ChangedError ? 412 : 422, reasonOf(error)],
    );
    // No photo is left in the browser's cache, and no SVG is ever taken for a page.
    const headers = { "Content-Type": "application/octet-stream", "Cache-Control": "no-store" };
    response.writeHead(status, { ...headers, ...(version !== undefined && { ETag: `"${version}"` }) }).end(body);
    return true;
  }

  return { key, handle };
}
