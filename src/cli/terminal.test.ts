import { expect, onTestFinished, test, vi } from "vitest";
import { terminal } from "./terminal.ts";

test("a file's name in a note cannot command the terminal", () => {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  terminal.note("Skipped \x1b]0;title\x07\x9b2J\rchâteau.jpg.\nDone.");
  expect(write).toHaveBeenLastCalledWith("Skipped  ]0;title  2J château.jpg.\nDone.\n");
});
