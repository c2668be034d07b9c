import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import send from "send";
import { CATALOGUE_FILE } from "../captioner/browser/catalogue.ts";
import { SITE_HEADERS } from "../captioner/browser/headers.ts";
import { ENCODERS_FOLDER } from "../captioner/manifest.ts";
import { catalogueOf } from "../training/catalogue.ts";
import { installedModels } from "../training/models.ts";
import { encodersRoot, PAGE_FOLDER } from "../training/places.ts";
import { terminal } from "./terminal.ts";

const LOOPBACK = "127.0.0.1";
/** A browser stores downloads and albums for each port apart, so the port stays the same while it can. */
const USUAL_PORT = 7433;

const HEADERS = new Map(
  Object.entries({
    ...SITE_HEADERS,
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
  }),
);

export interface SiteOptions {
  /** By default the usual one, or any other if that is taken. */
  port?: number;
  /** Sees each request that has passed the check of its host, and says whether it has answered it. */
  handle?(request: IncomingMessage, response: ServerResponse): boolean | Promise<boolean>;
}

export interface Site {
  /** Ends in a slash. */
  url: string;
  close(): Promise<void>;
}

function refuse(response: ServerResponse, status: number): void {
  if (response.headersSent) response.destroy();
  else response.writeHead(status, { "Content-Type": "text/plain" }).end(STATUS_CODES[status]);
}

/** Models are looked up at each request, so that one trained meanwhile is there after a reload. */
async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method !== "GET" && request.method !== "HEAD") return refuse(response, 405);
  const [address] = (request.url as string).split("?");
  const sendFrom = (root: string, file: string) => {
    send(request, file, { root })
      .on("directory", () => refuse(response, 404))
      .on("error", ({ status = 500 }) => refuse(response, status))
      .pipe(response);
  };

  if (address === `/models/${CATALOGUE_FILE}`) {
    const catalogue = await catalogueOf(await installedModels(), encodersRoot(), terminal.note);
    return void response.setHeader("Content-Type", "application/json").end(JSON.stringify(catalogue));
  }
  // A model's folder may be one of the user's, so nothing but a manifest or a shard is given out from it.
  const [, owner, file] = address.match(/^\/models\/((?:encoders\/)?[^/]+)\/(manifest\.json|[0-9a-f]+\.bin)$/) ?? [];
  if (!owner) return sendFrom(PAGE_FOLDER, address);
  if (owner.startsWith(`${ENCODERS_FOLDER}/`)) return sendFrom(encodersRoot(), `${owner}/${file}`);
  const [, folder] = [...(await installedModels())].find(([name]) => encodeURIComponent(name) === owner) ?? [];
  return folder ? sendFrom(folder, file) : refuse(response, 404);
}

async function listen(server: Server, port?: number): Promise<number> {
  try {
    await once(server.listen(port ?? USUAL_PORT, LOOPBACK), "listening");
    return (server.address() as AddressInfo).port;
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (port === undefined) return listen(server, 0);
    const reason = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${code})`;
    throw new Error(`Port ${port} ${reason}. Choose another --port, or leave it out.`, { cause });
  }
}

/** Serves the page and the installed models to this machine alone. */
export async function serveSite({ port, handle }: SiteOptions = {}): Promise<Site> {
  const server = createServer(async (request, response) => {
    response.setHeaders(HEADERS);
    // Another site can point a name of its own at this machine, and would then count as the same origin.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? "")) return refuse(response, 403);
    try {
      if (!(await handle?.(request, response))) await answer(request, response);
    } catch (error) {
      terminal.note(`trigate: ${(error as Error).message}`);
      refuse(response, 500);
    }
  });
  return {
    url: `http://${LOOPBACK}:${await listen(server, port)}/`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
