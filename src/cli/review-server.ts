import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { type Clerk, openClerk } from "../album/clerk.ts";
import { type Folder, reasonOf } from "../album/folder.ts";
import { type Listing, REVIEW_PATH } from "../album/review.ts";
import { MAX_BYTES } from "../photo/header.ts";

type Answer = [status: number, body?: string | Uint8Array, version?: string];

/** Lets the page that knows `key` read one folder and write captions in it. The folder decides what is within reach. */
export function reviewServer(folder: Folder, about: Pick<Listing, "title" | "write">) {
  const key = randomBytes(24).toString("base64url");
  const expected = Buffer.from(`Bearer ${key}`);
  /** Of the latest listing. A page always starts with one. */
  let clerk: Clerk | undefined;

  /** Another site's page cannot send this header without a leave that is never given, nor can another user guess it. */
  function isOwnPage({ headers }: IncomingMessage): boolean {
    const given = Buffer.from(headers.authorization ?? "");
    return given.length === expected.length && timingSafeEqual(given, expected);
  }

  async function answer(request: IncomingMessage, query: URLSearchParams): Promise<Answer> {
    const { method, headers } = request;
    const [name, call] = [query.get("file"), query.get("call")];
    if (!isOwnPage(request))
      return [403, "This address is out of date. Use the one that “trigate review” printed last."];
    if (method === "GET" && name === null) {
      clerk = await openClerk(folder);
      return [200, JSON.stringify({ ...about, names: clerk.names, problems: clerk.problems } satisfies Listing)];
    }
    if (method === "GET" && name !== null) {
      const contents = await folder.read(name);
      return contents ? [200, contents.bytes, contents.version] : [404];
    }
    if (method !== "POST" || !clerk || (call !== "survey" && call !== "save")) return [405];
    if (!(Number(headers["content-length"]) <= MAX_BYTES)) return [413, `over the limit of ${MAX_BYTES / 1e6} MB`];
    // An upload that is cut short rejects here, before anything is written.
    const given = (await json(request)) as unknown[];
    return [200, JSON.stringify(await Reflect.apply(clerk[call], clerk, given))];
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    const [path, query] = (request.url as string).split("?");
    if (path !== REVIEW_PATH) return false;
    const [status, body, version] = await answer(request, new URLSearchParams(query)).catch(
      (error): Answer => [422, reasonOf(error)],
    );
    // No photo is left in the browser's cache, and no SVG is ever taken for a page.
    const headers = { "Content-Type": "application/octet-stream", "Cache-Control": "no-store" };
    response.writeHead(status, { ...headers, ...(version !== undefined && { ETag: `"${version}"` }) }).end(body);
    return true;
  }

  return { key, handle };
}
