import { preview } from "vite";
import { SITE_HEADERS } from "../src/captioner/browser/headers.ts";

interface Hosting {
  isolated: boolean;
  folder?: string;
  /** More to send with every file. */
  headers?: Record<string, string>;
}

/** Serves a built site on a free port, under a sub-path as most static hosts would. */
export async function serveBuiltSite({ isolated, folder = "dist", headers }: Hosting) {
  const server = await preview({
    base: "/some/sub-path/",
    preview: { port: 0, headers: { ...(isolated && SITE_HEADERS), ...headers } },
    build: { outDir: folder },
    logLevel: "warn",
  });
  return { url: server.resolvedUrls?.local[0] as string, close: () => server.close() };
}
