import * as fc from "fast-check";
import { expect, test } from "vitest";
import { captionOf, unseenLoss } from "./caption.ts";
import { createEdits } from "./edits.ts";

/** An album of copies of one photo, on a storage that outlives it. */
function albumOf(names, stored) {
  const edits = createEdits(names);
  for (const [key, edit] of stored) edits.set(key, edit);
  for (const name of names) edits.setPhoto(name, { hash: "f00d" });
  return {
    texts: () => names.map((name) => edits.of(name)?.text),
    type(name, text) {
      const key = edits.keyFor(name);
      stored.set(key, { text, covers: [] });
      edits.set(key, stored.get(key));
    },
  };
}

test("no edit of one copy changes another, whatever they began with, and all are found from another folder", async () => {
  const names = ["a.jpg", "b.jpg", "cats/1.jpg", "pets/1.jpg"];
  const inherited = fc.subarray(["f00d", "f00d/gone.jpg", "f00d/old/b.jpg", "f00d/1.jpg"]);
  const property = fc.property(inherited, fc.array(fc.nat(3)), (keys, typing) => {
    const stored = new Map(keys.map((key) => [key, { text: key, covers: [] }]));
    const album = albumOf(names, stored);
    const expected = album.texts();
    for (const [step, at] of typing.entries()) {
      album.type(names[at], `Text ${step}`);
      expected[at] = `Text ${step}`;
      expect(album.texts()).toEqual(expected);
    }
    expect(albumOf(names, stored).texts()).toEqual(expected);
    const above = names.map((name) => `Holiday/${name}`);
    expect(albumOf(above, stored).texts()).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("an edit follows a renamed photo, and back", () => {
  const stored = new Map();
  albumOf(["a.jpg"], stored).type("a.jpg", "One");
  const renamed = albumOf(["rex.jpg"], stored);
  expect(renamed.texts()).toEqual(["One"]);
  renamed.type("rex.jpg", "Two");
  expect(albumOf(["a.jpg"], stored).texts()).toEqual(["Two"]);
});

test("a copy does not take the edit of a photo that has yet to be read", () => {
  const edits = createEdits(["a.jpg", "b.jpg"]);
  edits.set("f00d/b.jpg", { text: "B's", covers: [] });
  edits.setPhoto("a.jpg", { hash: "f00d" });
  expect(edits.of("a.jpg")).toBeUndefined();
  edits.setPhoto("b.jpg", { hash: "another" });
  expect(edits.of("a.jpg").text).toBe("B's");
});

test.each([
  [{ field: "xmp-description", text: "Shown" }, undefined],
  [{ field: "exif", text: "Stays in the file" }, undefined],
  [{ field: "xmp-description", text: "Hidden" }, expect.stringContaining("the caption “Hidden” in a.jpg")],
  [{ field: "xmp-alt-text", text: "Hidden" }, expect.stringContaining("the alt text “Hidden” in a.jpg")],
])("an edit written over %j", (caption, refusal) => {
  const inTarget = [{ ...caption, kind: "embedded", file: "a.jpg" }];
  expect(unseenLoss({ text: "Mine", covers: ["Shown"] }, "Mine", inTarget)).toEqual(refusal);
});

test("choosing a photo's alt text does not merge it with a description that differs", () => {
  const inTarget = [
    { field: "xmp-description", text: "Our lake", kind: "xmp", file: "a.xmp" },
    { field: "xmp-alt-text", text: "For the blind", kind: "xmp", file: "a.xmp" },
  ];
  const edit = { text: "For the blind", covers: ["Our lake", "For the blind"] };
  expect(unseenLoss(edit, edit.text, inTarget)).toContain("the caption “Our lake” in a.xmp would be lost");
});

test.each([
  ["Mine", "embedded", "iptc", "Mine"],
  ["Mine", "embedded", "older-xmp", "Mine"],
  ["Mine", "embedded", "xmp-description", "Found"],
  ["Mine", "xmp", "older-xmp", "Found"],
  ["", "embedded", "iptc", "Found"],
  [undefined, "embedded", "iptc", "Found"],
])(
  "with the edit %j and a draft, neither of which has met a caption in %s %s, a card shows %j",
  (text, kind, field, shown) => {
    const survey = { photo: { captions: [{ text: "Found", kind, field }] } };
    const edit = text === undefined ? undefined : { text, covers: [] };
    expect(captionOf(survey, edit, { text: "A draft", covers: [] }).text).toBe(shown);
  },
);
