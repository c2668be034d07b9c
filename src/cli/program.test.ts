import { expect, test } from "vitest";
import { program } from "./program.ts";

test.each([program, ...program.commands].map((command) => [command.name(), command]))(
  "the help of %s ends with examples",
  (name, command) => {
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help.split("Examples:\n")).toEqual([expect.any(String), expect.stringContaining(`${name} `)]);
  },
);
