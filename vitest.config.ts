import { playwright } from "@vitest/browser-playwright";
import { defineConfig } from "vitest/config";
import { chromiumOptions } from "./scripts/chromium.ts";
import { ISOLATION_HEADERS } from "./src/ops/wasm/threads/isolation.ts";

const BROWSER_TESTS = "src/**/*.browser.test.{ts,tsx}";
// A software adapter compiles and runs kernels slowly.
const patience = { testTimeout: 180_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { name: "node", include: ["{src,bench}/**/*.test.ts"], exclude: [BROWSER_TESTS], ...patience } },
      {
        // Threads need an isolated page.
        server: { headers: ISOLATION_HEADERS },
        test: {
          name: "browser",
          include: [BROWSER_TESTS],
          ...patience,
          browser: {
            enabled: true,
            headless: true,
            screenshotFailures: false,
            provider: playwright({ launchOptions: chromiumOptions() }),
            instances: [{ browser: "chromium" }],
          },
        },
      },
    ],
  },
});
