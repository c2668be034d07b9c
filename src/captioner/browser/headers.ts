import { ISOLATION_HEADERS } from "../../ops/wasm/threads/isolation.ts";

/** The page can reach no other site, so not even a faulty dependency can send a photo from it. */
export const SECURITY_POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "img-src 'self' blob: data:",
  "connect-src 'self' blob:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** For every file of the built page. A worker takes its policy from its own script's headers, not from the page. */
export const SITE_HEADERS = { ...ISOLATION_HEADERS, "Content-Security-Policy": SECURITY_POLICY };
