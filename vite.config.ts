import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { modelCatalogue } from "./scripts/catalogue-plugin.ts";
import { libheifLicence, quietCodecs } from "./scripts/codecs-plugin.ts";
import { offlineSite } from "./scripts/offline-plugin.ts";
import { securityPolicy } from "./scripts/policy-plugin.ts";
import { precomputedSamples } from "./scripts/samples-plugin.ts";
import { ISOLATION_HEADERS } from "./src/ops/wasm/threads/isolation.ts";

const offline = offlineSite();

export default defineConfig({
  // Relative addresses, so that the built site works under any sub-path.
  base: "./",
  // A missing file gets status 404 rather than index.html.
  appType: "mpa",
  plugins: [
    react(),
    modelCatalogue(),
    precomputedSamples(),
    securityPolicy(),
    quietCodecs(),
    libheifLicence(),
    offline.plugins,
  ],
  // The preview server inherits these.
  server: { headers: ISOLATION_HEADERS },
  // Lets a worker load only the backend it uses.
  worker: { format: "es", plugins: () => [quietCodecs(), offline.workerPlugins()] },
  // Vite does not follow `new Worker` when it looks for dependencies, and reloads the page on meeting one late.
  optimizeDeps: { entries: ["index.html", "src/**/*worker.ts"] },
});
