import { expect, onTestFinished, test, vi } from "vitest";
import { openClerk } from "../../album/clerk.ts";
import { memoryFolder } from "../../album/folder-memory.ts";
import { swatch } from "../../photo/testing/files-node.ts";
import { sha256 } from "../../weights/files.ts";
import { assemble } from "./context.ts";

// The real ones start workers.
vi.mock("./shelf.ts", () => ({}));
vi.mock("../pane/store.ts", async () => {
  const session = { model: {}, caption: async () => ({ beams: [{ text: "A draft." }] }) };
  return { usePanes: (await import("zustand")).createStore(() => ({ sessions: [session] })) };
});

test("an edit stays with its photo if the model reads the photo just as the edit is written into it", async () => {
  vi.stubGlobal("addEventListener", () => {});
  const closing = new AbortController();
  onTestFinished(() => {
    closing.abort();
    vi.unstubAllGlobals();
  });
  const folder = memoryFolder(new Map([["a.jpg", new Blob([await swatch().jpeg().toBuffer()])]]));
  const clerk = await openClerk(folder);
  const [written, decoded] = [Promise.withResolvers(), Promise.withResolvers()];
  const worker = {
    survey: clerk.survey,
    async picture(name) {
      await written.promise;
      return { hash: await sha256((await folder.read(name)).bytes).finally(decoded.resolve) };
    },
    async save(orders) {
      const receipts = await clerk.save(orders);
      written.resolve();
      await decoded.promise;
      // As if the rest of a batch took a while: as long as reading the photo again does, and then some.
      await new Promise(setImmediate);
      for (const _ of [1, 2]) await clerk.survey(clerk.names, true);
      return receipts;
    },
  };
  const call = (request) => request(worker);
  const album = assemble({ names: clerk.names, source: {}, write: "embed", call, signal: closing.signal });
  await album.queue.start();

  album.editor.change("an edit", [{ name: "a.jpg", text: "Mine." }]);
  await album.editor.inTurn(() => {});
  await expect.poll(() => album.itemOf("a.jpg").draft?.text).toBe("A draft.");
  expect(album.itemOf("a.jpg")).toMatchObject({ text: "Mine.", standing: "edited" });
});
