import { expect, test, vi } from "vitest";
import { Settings } from "../settings/schema.ts";
import { download } from "../ui/download.ts";
import { save } from "./files.tsx";
import figure from "./fixtures/version-1.json";

vi.mock("../ui/download.ts", () => ({ download: vi.fn() }));

test("every version 1 setting is still understood", () => {
  expect(Settings.parse(figure.settings)).toEqual(figure.settings);
});

test("a saved figure still has all that version 1 had", async () => {
  const { format, version, file_name, model, origin, settings, unsure, grid, ...beam } = figure;
  await save("json", { photo: { name: file_name }, model, origin, settings, unsure: "guess", grid, beam });
  expect(JSON.parse(await download.mock.calls[0][0].text())).toMatchObject(figure);
});
