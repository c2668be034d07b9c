import { expect, test } from "vitest";
import { notesOn } from "./notes.ts";

test.each([
  [{ beam: 5, panel: "steer" }, "Trigate, model m."],
  [{ maxWords: 5 }, "Trigate, model m, steered."],
  [{ gate: 0, region: [3] }, "Trigate, model m, shown only a part of the photo, global gate held at 0.00."],
  [{ sentence: "a dog", never: ["cat"] }, "This sentence was typed. The model only read it. Trigate, model m."],
])("a figure made with %j says so", (settings, notes) => {
  expect(notesOn({ model: "m", beam: { words: [{ word: "dog" }] }, settings }).join(" ")).toBe(notes);
});
