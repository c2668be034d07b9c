import { countBy, pickBy } from "es-toolkit";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { createAlbum } from "./store.ts";

test("the tally, kept up change by change, is what counting every photo gives", async () => {
  vi.useFakeTimers();
  const names = ["a.jpg", "b.jpg", "cats/b.jpg"];
  const [name, hash] = [fc.constantFrom(...names), fc.constantFrom("f00d", "cafe")];
  const stored = fc.record({ text: fc.constantFrom("A.", "B."), covers: fc.constant([]), unsure: fc.boolean() });
  const key = fc.tuple(hash, fc.constantFrom(...names, "gone.jpg")).map((parts) => parts.join("/"));
  const survey = fc.constantFrom(
    {},
    { hash: undefined, failure: "no photo" },
    { photo: { captions: [{ text: "A." }] } },
  );
  const change = fc.oneof(
    fc.tuple(name, hash, survey).map(([name, hash, survey]) => ["amend", [[name, { hash, ...survey }]]]),
    fc.tuple(key, fc.option(stored, { nil: undefined })).map((edit) => ["learn", { edits: [edit] }]),
    fc.tuple(hash, stored).map((draft) => ["learn", { drafts: [draft] }]),
  );
  const property = fc.property(fc.array(fc.array(change, { maxLength: 2 })), (bursts) => {
    const album = createAlbum({ names, signal: AbortSignal.abort() });
    for (const burst of bursts) {
      for (const [method, ...given] of burst) album[method](...given);
      vi.runAllTimers();
      const counted = countBy(names, (name) => album.itemOf(name).standing);
      expect(pickBy(album.store.getState().tally, Boolean)).toEqual(counted);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
