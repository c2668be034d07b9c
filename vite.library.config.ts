import { defineConfig, type Plugin } from "vite";
import { libheifLicence, quietCodecs } from "./scripts/codecs-plugin.ts";

/** What Vite writes for a worker's address. */
const WRAPPED_ADDRESS = /new URL\([^()]*(new URL\([^()]*\))\.href[^()]*\)/g;
/** Without "./", a bundler may take a file's name for a package's. */
const BARE_NAME = /new URL\((["`])(?=\w[\w.-]+\1,import\.meta\.url\))/g;

/** Other bundlers follow a worker only from `new Worker(new URL("./file", import.meta.url))`, so it is put back to that. */
const plainAddresses = (): Plugin => ({
  name: "plain-addresses",
  generateBundle(_, bundle) {
    for (const file of Object.values(bundle)) {
      if (file.type !== "chunk") continue;
      file.code = file.code.replace(WRAPPED_ADDRESS, "$1").replace(BARE_NAME, "$&./");
    }
  },
});

/**
 * A dev server gives a worker's first file an address of its own, so a chunk that imported that file would run it
 * again, and each call would get two answers. This leaves nothing there to import. Vite has no option for it.
 */
const emptyEntries = (): Plugin => ({
  name: "empty-entries",
  options: (options) => ({ ...options, preserveEntrySignatures: "strict" }),
});

/** The library for browsers: plain modules with their dependencies inside, which run with a bundler or without. */
export default defineConfig({
  base: "./",
  publicDir: false,
  logLevel: "warn",
  plugins: [quietCodecs(), libheifLicence(), plainAddresses()],
  worker: { format: "es", plugins: () => [quietCodecs(), plainAddresses(), emptyEntries()] },
  build: {
    outDir: "lib/browser",
    assetsDir: "",
    modulePreload: false,
    rolldownOptions: {
      input: { trigate: "src/library/index.ts" },
      preserveEntrySignatures: "strict",
      output: { entryFileNames: "[name].js" },
    },
  },
});
