#!/usr/bin/env node
// Not built, so that npm always has a command to link. Without one, `npx trigate` would fetch a stranger's package.
import { existsSync } from "node:fs";

const command = new URL("../build/trigate.js", import.meta.url);
if (existsSync(command)) await import(command);
else {
  console.error("trigate has not been built. In a checkout, run `npm run setup`.");
  console.error("An install from git needs npm's scripts; one from a tarball does not. See docs/library.md.");
  process.exitCode = 1;
}
