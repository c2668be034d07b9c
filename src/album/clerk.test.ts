import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { swatch } from "../photo/testing/files-node.ts";
import { openClerk } from "./clerk.ts";
import { memoryFolder } from "./folder-memory.ts";
import { GROUP_BYTES } from "./groups.ts";

const jpeg = await swatch().jpeg().toBuffer();
const NAMES = ["a.jpg", "b.jpg", "c.jpg"];
const overTheWire = (value) => JSON.parse(JSON.stringify(value));

async function albumOf(files = {}, overrides = {}) {
  const all = { ...Object.fromEntries(NAMES.map((name) => [name, jpeg])), ...files };
  const folder = memoryFolder(new Map(Object.entries(all).map(([name, contents]) => [name, new Blob([contents])])));
  const clerk = await openClerk({ ...folder, ...overrides });
  const photos = (await clerk.survey(NAMES, false)).map(({ photo }) => photo);
  return {
    folder,
    clerk,
    photos,
    ordersAs: (as) => photos.map((photo) => ({ photo, text: photo.name, as })),
  };
}

test.each(["txt", "xmp", "embed"])("as %s, one photo's failure holds back no other", async (as) => {
  const { folder, clerk, photos, ordersAs } = await albumOf();
  const { file, version } = photos[1].targets[as];
  await folder.write(file, new TextEncoder().encode("Theirs"), version);
  expect(await clerk.save(ordersAs(as))).toMatchObject([
    { photo: { captions: [{ text: "a.jpg" }] } },
    { isChanged: true },
    { photo: { captions: [{ text: "c.jpg" }] } },
  ]);
  expect(await folder.written.get(file).text()).toBe("Theirs");
});

test.each([
  ["txt", "b.jpg"],
  ["txt", "b.xmp"],
  ["xmp", "list.csv"],
])("a caption as %s is not written to %s", async (as, file) => {
  const { folder, clerk, photos } = await albumOf();
  const targets = { ...photos[0].targets, [as]: { file, version: (await folder.read(file))?.version } };
  const receipts = await clerk.save([{ photo: { ...photos[0], targets }, text: "Mine", as }]);
  expect(receipts).toMatchObject([{ failure: `${file} is no .${as} file` }]);
  expect(folder.written.size).toBe(0);
});

test("large photos are written a few to a call, and each receipt has the new file's hash", async () => {
  const { folder, clerk, ordersAs } = await albumOf({}, { sizeOf: async () => GROUP_BYTES / 2 });
  const receipts = await clerk.save(ordersAs("embed"));
  expect([...folder.written.keys()].sort()).toEqual(["a.jpg", "b.jpg"]);
  const hashOf = async (name) =>
    createHash("sha256")
      .update((await folder.read(name)).bytes)
      .digest("hex");
  expect(receipts.map(({ hash }) => hash)).toEqual([await hashOf("a.jpg"), await hashOf("b.jpg")]);
  expect(await clerk.save(ordersAs("xmp"))).toHaveLength(3);
});

test("a receipt that has been JSON undoes its order to the byte", async () => {
  const latin = Buffer.from("Très bien\r\n", "latin1");
  const { folder, clerk, photos } = await albumOf({ "a.txt": latin });
  const [{ photo, held }] = overTheWire(
    await clerk.save([{ photo: photos[0], text: "Mine", as: "txt", isUndoable: true }]),
  );
  await clerk.save([{ photo, text: held, as: "txt" }]);
  expect(Buffer.from((await folder.read("a.txt")).bytes)).toEqual(latin);
});
