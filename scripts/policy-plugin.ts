import type { Plugin } from "vite";
import { SECURITY_POLICY, SITE_HEADERS } from "../src/captioner/browser/headers.ts";

/** Netlify and Cloudflare send the headers that this file lists, and do not serve the file itself. */
export const HEADERS_FILE = "_headers";

/** In the page itself too, since many static hosts send no headers. The dev server needs inline scripts and styles. */
export const securityPolicy = (): Plugin => ({
  name: "security-policy",
  apply: "build",
  transformIndexHtml: () => [
    {
      tag: "meta",
      attrs: { "http-equiv": "Content-Security-Policy", content: SECURITY_POLICY },
      injectTo: "head-prepend",
    },
  ],
  generateBundle() {
    const lines = Object.entries(SITE_HEADERS).map(([name, value]) => `  ${name}: ${value}\n`);
    this.emitFile({ type: "asset", fileName: HEADERS_FILE, source: `/*\n${lines.join("")}` });
  },
});
