import { execFile } from "node:child_process";
import { expect, test, vi } from "vitest";
import { commandTime } from "./command.ts";

vi.mock("node:child_process", () => ({ execFile: vi.fn((...given) => given.at(-1)(null, { stdout: "A dog.\n" })) }));
vi.mock("./hosts.ts", () => ({}));

test("the command is timed on its peer's backend and threads, whatever the environment says", async () => {
  vi.stubEnv("TRIGATE_BACKEND", "webgpu");
  await commandTime({ folder: "photos", files: ["a.jpg"] }, { threads: 3 });
  expect(execFile.mock.calls[0][2].env).toMatchObject({ TRIGATE_BACKEND: "cpu", TRIGATE_THREADS: "3" });
});
