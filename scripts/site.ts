import { preview } from "vite";
import { SITE_HEADERS } from "../src/captioner/browser/headers.ts";

/** Serves a built site on a free port, under a sub-path as most static hosts would. */
export async function serveBuiltSite({ isolated, folder = "dist" }: { isolated: boolean; folder?: string }) {
  const server = await preview({
    base: "/some/sub-path/",
    preview: { port: 0, headers: isolated ? SITE_HEADERS : {} },
    build: { outDir: folder },
    logLevel: "warn",
  });
  return { url: server.resolvedUrls?.local[0] as string, close: () => server.close() };
}
