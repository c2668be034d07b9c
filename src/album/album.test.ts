import { readFile } from "node:fs/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { embedDescription, readDescriptions, sidecarWith } from "../photo/descriptions/index.ts";
import { swatch } from "../photo/testing/files-node.ts";
import { openAlbum } from "./album.ts";
import { EXPORT_FORMATS } from "./choices.ts";
import { decide } from "./decide.ts";
import { exportText } from "./export.ts";
import { ChangedError } from "./folder.ts";
import { memoryFolder } from "./folder-memory.ts";
import { heldIn, saveCaption } from "./save.ts";

const DRAFT = { text: "A dog runs on the grass." };
const pictures = {};
beforeAll(async () => {
  for (const format of ["jpg", "png", "gif"]) pictures[format] = await swatch().toFormat(format).toBuffer();
});

const folderOf = (photos, files = {}) =>
  memoryFolder(
    new Map(
      [...photos.map((name) => [name, pictures[name.slice(-3).toLowerCase()]]), ...Object.entries(files)].map(
        ([name, contents]) => [name, new Blob([contents])],
      ),
    ),
  );
const textIn = async (folder, name) => new TextDecoder().decode((await folder.read(name)).bytes);
const save = async (folder, photo, text, as) => (await saveCaption(folder, photo, text, as)).readBack();
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

async function captionsOf(photos, files) {
  const album = await openAlbum(folderOf(photos, files));
  const inspected = await Promise.all(album.photos.map((name) => album.inspect(name)));
  return inspected.map(({ captions }) => captions.map(({ text, problem }) => problem ?? text));
}

/** A whole run, as the page and the command make one. Gives each photo's action, or why it failed. */
async function run(folder, policy, draft = DRAFT) {
  const album = await openAlbum(folder);
  const actions = [];
  for (const name of album.photos) {
    const photo = await album.inspect(name);
    const decision = decide(photo, policy, draft);
    if (decision.action === "write") await saveCaption(folder, photo, decision.text, policy.write);
    actions.push(decision.reason ?? decision.action);
  }
  return actions;
}

test("photos come in natural order, with nothing hidden", async () => {
  const folder = folderOf(["10.jpg", "b/1.PNG", "9.jpg", "._9.jpg", ".git/a.jpg", "__MACOSX/._9.jpg"], { "a.txt": "" });
  expect((await openAlbum(folder)).photos).toEqual(["9.jpg", "10.jpg", "b/1.PNG"]);
});

test("a caption file or a table past the limit is named, and not read", async () => {
  const huge = { size: 256e6 + 1 };
  const files = { "a.jpg": new Blob([pictures.jpg]), "a.txt": huge, "b.csv": huge };
  const album = await openAlbum(memoryFolder(new Map(Object.entries(files))));
  const { captions } = await album.inspect("a.jpg");
  expect([captions[0].problem, ...album.problems]).toEqual(
    ["a.txt", "b.csv"].map((file) => `${file}: larger than the 256 MB that a file may be.`),
  );
});

describe("existing captions", () => {
  const TEXT = "Zoë's café, wet";
  const coco = { images: [{ id: 7, file_name: "é 1.jpg" }], annotations: [{ image_id: 7, caption: TEXT }] };

  test.each([
    ["trip/é 1.txt", `\ufeff${TEXT}\r\n\r\n`],
    ["trip/E\u0301 1.JPG.TXT", TEXT],
    ["trip/é 1.txt", utf16(TEXT)],
    ["trip/é 1.txt", utf16(TEXT).swap16()],
    ["trip/é 1.jpg.xmp", sidecarWith(TEXT)],
    ["trip/mine.csv", `\ufeffMy photos;\r\n\r\nFile Name;Alt text\r\né 1.jpg;${TEXT}\r\n`],
    ["captions.txt", utf16(`image\tcaption\r\nC:\\Users\\me\\trip\\é 1.jpg\t${TEXT}`)],
    ["metadata.jsonl", utf16(JSON.stringify({ file_name: "trip/é 1.jpg", text: TEXT }))],
    ["pasted.csv", `é\u00a01.jpg,"${TEXT}"`],
    ["padded.csv", `é 1.jpg,"\x1b[32m${TEXT}\x1b[0m\0"`],
    ["annotations/captions.json", JSON.stringify(coco)],
  ])("are found in %s, case %#", async (file, contents) => {
    expect(await captionsOf(["trip/é 1.jpg", "trip/z.jpg"], { [file]: contents })).toEqual([[TEXT], []]);
  });

  // The bytes are iconv's.
  test.each([
    ["café in Windows-1252", "636166e9"],
    ["kočka in Windows-1250", "6b6fe86b61"],
    ["вод in Windows-1251", "e2eee4"],
    ["kuş in Windows-1254", "6b75fe"],
    ["niño in Mac OS Roman", "6e69966f"],
    ["café in Mac OS Roman", "6361668e"],
    ["犬 in Shift JIS", "8ca2"],
    ["é in UTF-8, then in Windows-1252", "c3a920e9"],
    ["Rex in UTF-16 without its mark", "520065007800"],
  ])("are not guessed at: %s", async (_, hex) => {
    const [[problem]] = await captionsOf(["a.jpg"], { "a.txt": Buffer.from(hex, "hex") });
    expect(problem).toMatch(/^a\.txt: not UTF-8/);
  });

  test("are not passed over in a table of UTF-16 without its mark", async () => {
    const [[problem]] = await captionsOf(["a.jpg"], { "c.csv": utf16("image,caption\na.jpg,Rex").subarray(2) });
    expect(problem).toMatch(/^c\.csv: not UTF-8/);
  });

  test("come best first, without filler or blanks", async () => {
    const files = {
      "a.jpg": embedDescription(pictures.jpg, "Inside"),
      "a.xmp": sidecarWith("Sidecar"),
      "a.txt": "Text",
      "b.txt": " \n",
      "c.csv": "a.jpg,Table\nb.jpg,OLYMPUS DIGITAL CAMERA",
      "tsconfig.json": '{ "include": ["b.jpg"], }',
    };
    expect(await captionsOf(["b.jpg"], files)).toEqual([["Text", "Sidecar", "Table", "Inside"], []]);
  });

  test("never go to a namesake", async () => {
    const files = { "cats/metadata.csv": "1.jpg,A cat.\n2.jpg,A lost cat.", "all.csv": "3.jpg,Either." };
    const either = ["all.csv, line 1: 3.jpg could be cats/3.jpg or dogs/3.jpg."];
    const photos = ["cats/1.jpg", "cats/3.jpg", "dogs/1.jpg", "dogs/2.jpg", "dogs/3.jpg"];
    expect(await captionsOf(photos, files)).toEqual([["A cat."], either, [], [], either]);

    const part = await openAlbum(folderOf(["1.jpg"], { "c.csv": "unlisted/1.jpg,Another." }), ["1.jpg"]);
    expect((await part.inspect("1.jpg")).captions).toEqual([]);
  });

  test.each(EXPORT_FORMATS.filter((format) => format !== "text"))(
    "are read back from an export as %s",
    async (format) => {
      const rows = [
        { name: "-1.jpg", text: '=SUM(1);+2, "é"\n犬' },
        { name: "b.jpg", text: "A guess.", unsure: "guess" },
      ];
      const file = `export.${format === "coco" ? "json" : format}`;
      const folder = folderOf(["-1.jpg", "b.jpg"], { [file]: exportText(format, rows) });
      expect(await run(folder, { write: "txt" })).toEqual(["write", "unsure"]);
      expect(await textIn(folder, "-1.txt")).toBe(`${rows[0].text}\n`);
    },
  );

  test.each(["metadata.jsonl", "captions.csv", "coco.json"])("are read from release 0.1.0's %s", async (file) => {
    const exported = await readFile(new URL(`fixtures/version-1/${file}`, import.meta.url));
    const album = await openAlbum(folderOf(["-1.jpg", "été/b.jpg"], { [file]: exported }));
    const photos = await Promise.all(album.photos.map((name) => album.inspect(name)));
    expect(album.problems).toEqual([]);
    expect(photos.map(({ captions }) => captions)).toEqual([
      [{ text: '=SUM(1);+2, "é"\n犬', file, kind: "table" }],
      [{ text: "A guess.", file, kind: "table", unsure: true }],
    ]);
  });
});

describe("writing", () => {
  test.each([
    ["txt", ["a.txt", "b.txt"]],
    ["xmp", ["a.xmp", "b.xmp"]],
    ["embed", ["a.jpg", "b.xmp"]],
  ])("as %s makes %j once, and replaces them only when asked", async (write, files) => {
    const folder = folderOf(["a.jpg", "b.gif"]);
    const other = { text: "A cat sleeps." };
    expect(await run(folder, { write })).toEqual(["write", "write"]);
    expect(await run(folder, { write }, other)).toEqual(["keep", "keep"]);
    expect(await run(folder, { write, overwrite: true })).toEqual(["keep", "keep"]);
    expect(await run(folder, { write, overwrite: true }, other)).toEqual(["write", "write"]);
    expect([...folder.written.keys()]).toEqual(files);
    for (const file of files) expect(await textIn(folder, file)).toContain(other.text);
  });

  test("a caption kept elsewhere is carried over, with no need of the model", async () => {
    const folder = folderOf(["a.jpg"], { "a.txt": "ohwx, Rex" });
    const photo = await (await openAlbum(folder)).inspect("a.jpg");
    expect(decide(photo, { write: "embed" })).toMatchObject({ action: "write", text: "ohwx, Rex" });
    await run(folder, { write: "embed", template: "ohwx, {caption}" });
    expect((await readDescriptions((await folder.read("a.jpg")).bytes))[0].text).toBe("ohwx, Rex");
  });

  test.each(["txt", "xmp"])("an emptied caption takes its %s file along only if it had made it", async (as) => {
    const folder = folderOf(["a.jpg", "b.jpg"], { [`b.${as}`]: "" });
    const album = await openAlbum(folder);
    for (const name of album.photos) {
      let photo = await album.inspect(name);
      for (const text of ["One", "Two", "", "Three", ""]) photo = await save(folder, photo, text, as);
      expect(photo).toEqual(await album.inspect(name, { isAgain: true }));
    }
    expect(await folder.list()).toEqual(["a.jpg", "b.jpg", `b.${as}`]);
    expect(await textIn(folder, `b.${as}`)).not.toMatch(/Three|description/);
  });

  test.each([
    ["txt", { "a.txt": Buffer.from("Très bien\r\n\r\n", "latin1") }],
    ["txt", {}],
    ["xmp", {}],
    ["xmp", { "a.xmp": new TextDecoder().decode(sidecarWith("Alt")).replace(">Alt<", ">Description<") }],
    ["embed", {}],
  ])("as %s is undone by what the file held, case %#", async (as, files) => {
    const inExif = await swatch()
      .withExif({ IFD0: { ImageDescription: "In EXIF alone" } })
      .jpeg()
      .toBuffer();
    const folder = folderOf([], { "a.jpg": inExif, ...files });
    const album = await openAlbum(folder);
    const before = await album.inspect("a.jpg");
    const held = await heldIn(folder, before, as);
    const undone = await save(folder, await save(folder, before, "Mine", as), held, as);
    expect(undone.captions).toEqual(before.captions);
    expect(await folder.list()).toEqual(["a.jpg", ...Object.keys(files)]);
    if (files["a.txt"]) expect(Buffer.from((await folder.read("a.txt")).bytes)).toEqual(files["a.txt"]);
  });

  test("a caption too long for an alt text is still one caption", async () => {
    const folder = folderOf(["a.jpg"]);
    expect(await run(folder, { write: "embed" }, { text: "A dog runs. ".repeat(30).trim() })).toEqual(["write"]);
    expect(await run(folder, { write: "embed", template: "ohwx, {existing}" })).toEqual(["write"]);
  });

  test("a caption in an older encoding inside a photo is named, unless XMP has a sound one", async () => {
    const tagged = await swatch()
      .withExif({ IFD0: { ImageDescription: "ko#ka" } })
      .jpeg()
      .toBuffer();
    const old = Buffer.from(tagged.toString("latin1").replace("ko#ka", "ko\xe8ka"), "latin1");
    const files = { "a.jpg": old, "b.jpg": embedDescription(old, "kočka") };
    const problem = expect.stringMatching(/^The caption inside it .*older or wrong encoding/);
    expect(await captionsOf([], files)).toEqual([[problem], ["kočka"]]);
    expect(await run(folderOf([], files), { write: "txt" })).toEqual([problem, "write"]);
  });

  test("an unsure caption is written only when asked", async () => {
    const folder = folderOf(["a.jpg"]);
    const guess = { ...DRAFT, unsure: "guess" };
    expect(await run(folder, { write: "txt" }, guess)).toEqual(["unsure"]);
    expect(await run(folder, { write: "txt", includeUnsure: true }, guess)).toEqual(["write"]);
  });

  test("photos of one stem get a file each", async () => {
    const folder = folderOf(["a.jpg", "A.png", "b.jpg", "b.jpg.png"]);
    await run(folder, { write: "txt" });
    expect([...folder.written.keys()]).toEqual(["a.jpg.txt", "A.png.txt", "b.txt", "b.jpg.png.txt"]);
    expect(await run(folder, { write: "txt" })).toEqual(Array(4).fill("keep"));
  });

  test("files that a shell's * names beside a photo are no namesakes of it", async () => {
    const folder = folderOf(["a.jpg"], { "a.txt": "Mine", "a.mov": "" });
    const photo = await (await openAlbum(folder, ["a.jpg", "a.mov", "a.txt"])).inspect("a.jpg");
    expect(decide(photo, { write: "txt" })).toMatchObject({ action: "keep", text: "Mine" });
  });

  test("a text file that two photos could own is never written", async () => {
    const folder = folderOf(["a.jpg", "a.png"], { "a.txt": "Mine" });
    const problem = "a.txt could belong to a.jpg or a.png. Rename it, as in a.jpg.txt.";
    expect(await run(folder, { write: "txt" })).toEqual([problem, problem]);
    await run(folder, { write: "txt", overwrite: true });
    expect([...folder.written.keys()]).toEqual(["a.jpg.txt", "a.png.txt"]);
  });

  test("text that cannot be read is neither replaced nor copied", async () => {
    const files = { "a.txt": Buffer.from("Très bien", "latin1"), "c.csv": 'image,caption\nb 1.jpg,"Open' };
    const folder = folderOf(["a.jpg", "b 1.jpg", "c.jpg"], files);
    const [encoding, quote] = [/^a\.txt: not UTF-8/, /^c\.csv, line 2: a quot/].map((text) =>
      expect.stringMatching(text),
    );
    expect(await run(folder, { write: "txt" })).toEqual(["keep", quote, "write"]);
    expect(await run(folder, { write: "xmp" })).toEqual([encoding, quote, "write"]);
    expect((await run(folder, { write: "txt", template: "{caption}, {existing}" }))[0]).toEqual(encoding);
    expect([...folder.written.keys()]).toEqual(["c.txt", "c.xmp"]);
  });

  test("a template keeps what was there, once, whatever the next model says", async () => {
    const folder = folderOf(["a.jpg", "b.jpg"], { "a.txt": "Rex, red collar" });
    const policy = { write: "txt", template: "ohwx, {caption}, {existing}", style: "plain" };
    expect(await run(folder, policy)).toEqual(["write", "write"]);
    expect(await run(folder, policy, { text: "A cat sleeps on a bed." })).toEqual(["keep", "keep"]);
    expect(await run(folder, { ...policy, overwrite: true })).toEqual(["keep", "keep"]);
    expect(await textIn(folder, "a.txt")).toBe("ohwx, a dog runs on the grass, Rex, red collar\n");
    expect(await textIn(folder, "b.txt")).toBe("ohwx, a dog runs on the grass\n");
  });

  test.each([false, true])("a template leaves an alt text that differs, with overwrite %s", async (overwrite) => {
    const xmp = new TextDecoder().decode(sidecarWith("Alt")).replace(">Alt<", ">Description<");
    const actions = await run(folderOf(["a.jpg"], { "a.xmp": xmp }), {
      write: "xmp",
      template: "{caption} {existing}",
      overwrite,
    });
    expect(actions).toEqual([expect.stringContaining("differ")]);
  });

  test.each([
    ["txt", "a.txt", () => new TextEncoder().encode("Theirs")],
    ["embed", "a.jpg", () => embedDescription(pictures.jpg, "Theirs")],
  ])("as %s leaves what someone else wrote meanwhile", async (as, file, theirs) => {
    const folder = folderOf(["a.jpg"]);
    const album = await openAlbum(folder);
    const before = await album.inspect("a.jpg");
    await folder.write(file, theirs(), before.targets[as].version);
    await expect(save(folder, before, "Mine", as)).rejects.toThrow(ChangedError);

    const after = await album.inspect("a.jpg", { isAgain: true });
    expect(after.captions[0].text).toBe("Theirs");
    const saved = await save(folder, await save(folder, after, "Mine", as), "Mine again", as);
    expect(saved).toEqual(await album.inspect("a.jpg", { isAgain: true }));
  });
});
