import { chmod } from "node:fs/promises";
import { defineConfig } from "vite";

/** The `trigate` command and the library for Node. Their dependencies stay outside the bundle. */
export default defineConfig({
  publicDir: false,
  logLevel: "warn",
  // Links to this file stay runnable, though each build writes a new one.
  plugins: [{ name: "executable", writeBundle: () => chmod("build/trigate.js", 0o755) }],
  // Node cannot resolve the imports inside the first, and would read a hundred files of each other at every start.
  ssr: { noExternal: ["@tensorflow/tfjs-backend-webgpu", "es-toolkit", "zod", "diff"] },
  build: {
    ssr: true,
    target: "node26",
    outDir: "build",
    rolldownOptions: {
      input: {
        trigate: "src/cli/main.ts",
        "caption-thread": "src/cli/caption-thread.ts",
        "decoder-worker": "src/photo/decoders/thread/decoder-worker-node.ts",
        library: "src/library/index-node.ts",
      },
      // In one folder, so that any chunk finds the thread's file beside it.
      output: { chunkFileNames: "[name]-[hash].js" },
    },
  },
});
