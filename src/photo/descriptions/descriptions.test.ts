import { deflateSync } from "node:zlib";
import * as fc from "fast-check";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import {
  bytesOf,
  chunk,
  damaged,
  directory,
  segment,
  swatch,
  TIFF_HEADER,
  u16,
  u32,
  withChunk,
  withSegments,
} from "../testing/files-node.ts";
import {
  canEmbed,
  DescriptionError,
  embedDescription,
  keepDescriptions,
  readDescriptions,
  sidecarWith,
} from "./index.ts";

const XMP = "http://ns.adobe.com/xap/1.0/\0";
const packet = (content: string, attributes = "") =>
  `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">` +
  `<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:o="urn:other" ${attributes}>` +
  `${content}</rdf:Description></rdf:RDF></x:xmpmeta>`;
const languages = (texts: Record<string, string>) => {
  const items = Object.entries(texts).map(([language, text]) => `<rdf:li xml:lang="${language}">${text}</rdf:li>`);
  return `<dc:description><rdf:Alt>${items.join("")}</rdf:Alt></dc:description>`;
};
const BILINGUAL = packet(languages({ de: "Ein Hund", "x-default": "Old" }), 'o:rating="5"');

const textsIn = async (file: Uint8Array) => (await readDescriptions(file)).map(({ text }) => text);
const pixelsOf = (file: Uint8Array) => sharp(file, { animated: true }).raw().toBuffer();
const asText = (bytes: Uint8Array) => Buffer.from(bytes).toString();

const [jpeg, png] = [await swatch().jpeg().toBuffer(), await swatch().png().toBuffer()];
const tagged = () =>
  swatch()
    .withIccProfile("p3")
    .withExif({ IFD0: { Artist: "Ann" } })
    .withXmp(BILINGUAL);
const PHOTOS = {
  jpeg,
  png,
  "lossy WebP": await swatch().webp().toBuffer(),
  "lossless WebP with alpha": await swatch(4).webp({ lossless: true }).toBuffer(),
  "lossy WebP with alpha": await swatch(4).webp().toBuffer(),
  "tagged JPEG": await tagged().jpeg({ progressive: true }).toBuffer(),
  "tagged PNG": await tagged().png().toBuffer(),
  "tagged WebP": await tagged().webp().toBuffer(),
};

/** EXIF with one field in its second directory. Its value starts 44 bytes in. */
const exifWith = (tag: number, value: Buffer) =>
  segment(0xe1, "Exif\0\0", TIFF_HEADER, directory([0x8769, 4, 1, 26]), directory([tag, 7, value.length, 44]), value);

/** A JPEG and a second one after it, with an index of both among `before` and `after`. */
function multiPicture(before: Buffer[], after: Buffer[]) {
  const origin = 2 + bytesOf(...before).length + 8;
  const index = (length: number) =>
    segment(
      0xe2,
      `MPF\0${TIFF_HEADER}`,
      directory([0xb002, 7, 32, 26]),
      [0x030000, length, 0, 0, 0, jpeg.length, length - origin, 0].flatMap(u32),
    );
  const main = (length: number) => withSegments(jpeg, ...before, index(length), ...after);
  return bytesOf(main(main(0).length), jpeg);
}

describe("reading", () => {
  test.for(["jpeg", "png", "webp", "avif", "tiff"] as const)(
    "XMP in a %s file, default language first",
    async (format) => {
      const file = await swatch().withXmp(BILINGUAL).toFormat(format).toBuffer();
      expect(await readDescriptions(file)).toEqual([{ text: "Old", source: "xmp-description" }]);
    },
  );

  test("XMP that writing would replace is found, however oddly it is stored", async () => {
    const withXmp = (bytes: Buffer) => withSegments(jpeg, segment(0xe1, XMP, bytes));
    const webp = Buffer.from(PHOTOS["tagged WebP"]);
    webp.write("XMP\0", webp.lastIndexOf("XMP "));
    const files = {
      "a zero after it": withXmp(Buffer.from(`${BILINGUAL}\0`)),
      "UTF-16": withXmp(Buffer.from(`\uFEFF${BILINGUAL}`, "utf16le")),
      "stray bytes before it": withSegments(jpeg, segment(0xe5, "x"), bytesOf([0, 0]), segment(0xe1, XMP, BILINGUAL)),
      "a zero in the chunk's name": webp,
    };
    for (const [oddity, file] of Object.entries(files)) {
      expect(asText(embedDescription(file, "New"))).toMatch(/New.*Ein Hund/);
      expect.soft(await textsIn(file), oddity).toEqual(["Old"]);
    }
  });

  test("sidecars as programs save them", async () => {
    const sidecars = [
      Buffer.from(`\uFEFF<?xml version="1.0"?>\r\n${packet(languages({ fr: "Été" }))}\0`),
      Buffer.from(`\uFEFF${packet("", 'dc:description="Été"')}`, "utf16le"),
      Buffer.from(packet("<dc:description> Été </dc:description>").replaceAll(/dc(?=[:=])/g, "core")),
    ];
    for (const sidecar of sidecars) {
      expect(await textsIn(sidecar)).toEqual(["Été"]);
      expect(await textsIn(sidecarWith("Winter", sidecar))).toEqual(["Winter", "Winter"]);
    }
  });

  test("a description of something inside the photo is not the photo's", async () => {
    const region = packet(`<o:description>No</o:description><o:face><rdf:Description dc:description="Ann"/></o:face>`);
    expect(await textsIn(Buffer.from(region))).toEqual([]);
    expect(asText(sidecarWith("New", Buffer.from(region)))).toContain('dc:description="Ann"');
  });

  const withIptc = (text: Buffer, characterSet = "") => {
    const envelope = characterSet && bytesOf([0x1c, 1, 90], u16(characterSet.length), characterSet);
    const caption = bytesOf(envelope, [0x1c, 2, 120], u16(text.length), text);
    return withSegments(jpeg, segment(0xed, "Photoshop 3.0\0", "8BIM\x04\x04\0\0", u32(caption.length), caption, [0]));
  };
  const withField = (tag: number, type: number, value: Buffer) =>
    withSegments(jpeg, segment(0xe1, "Exif\0\0", TIFF_HEADER, directory([tag, type, value.length, 26]), value));
  const withComment = (...parts: (string | Buffer)[]) => withSegments(jpeg, exifWith(0x9286, bytesOf(...parts)));
  const windows = Buffer.from("Café\0", "utf16le");

  /** As `exifWith` lays it out, for a comment of 18 bytes. */
  const littleEndianComment = Buffer.from(
    "49492a0008000000" + "010069870400010000001a00000000000000" + "010086920700120000002c00000000000000",
    "hex",
  );

  test("IPTC, EXIF and PNG text, in their encodings", async () => {
    const formats = ["jpeg", "png", "webp", "avif"] as const;
    const inExif = (format: (typeof formats)[number]) =>
      swatch()
        .withExif({ IFD0: { ImageDescription: "Caf##" } })
        .toFormat(format)
        .toBuffer();
    const files = [
      withIptc(Buffer.from("Café")),
      withField(0x9c9c, 1, windows),
      withSegments(jpeg, segment(0xe1, "Exif\0\0", littleEndianComment, "UNICODE\0", windows)),
      bytesOf(TIFF_HEADER, directory([0x10e, 2, 6, 26]), Buffer.from("Café\0")),
      withComment("ASCII\0\0\0", Buffer.from("Café   ")),
      withComment("UNICODE\0\xff\xfe", windows),
      withComment("UNICODE\0", Buffer.from(windows).swap16()),
      withChunk(png, chunk("tEXt", "Description\0Caf\xe9")),
      withChunk(png, chunk("zTXt", "Comment\0\0", deflateSync(bytesOf("Caf\xe9")))),
      withChunk(png, chunk("iTXt", "Description\0\0\0fr\0\0", Buffer.from("Café"))),
      ...(await Promise.all(formats.map(inExif))).map((file) =>
        bytesOf(file.toString("latin1").replace("Caf##", "Caf\xc3\xa9")),
      ),
    ];
    for (const [at, file] of files.entries()) expect.soft(await textsIn(file), `file ${at}`).toEqual(["Café"]);
  });

  test("an IPTC caption is found wherever ExifTool finds one", async () => {
    const iim = bytesOf([0x1c, 2, 0, 0, 2, 0, 4], [0x1c, 2, 120], u16(4), "Rex!");
    const resource = (id: number, body: Buffer) => bytesOf("8BIM", u16(id), "\x02ab\0", u32(body.length), body);
    const photoshop = (body: Buffer) => segment(0xed, "Photoshop 3.0\0", body);
    const profile = (name: string, body: Buffer) =>
      chunk("zTXt", "Raw profile type iptc\0\0", deflateSync(`\n${name}\n  ${body.length}\n${body.toString("hex")}\n`));
    const own = resource(0x404, iim);
    const afterPath = bytesOf(resource(0x7d0, Buffer.alloc(70_001)), [0], own);
    const files = {
      "before another Photoshop segment": withSegments(jpeg, photoshop(own), photoshop(resource(0x3ed, iim))),
      "after a long clipping path": withSegments(
        jpeg,
        photoshop(afterPath.subarray(0, 65_000)),
        photoshop(afterPath.subarray(65_000)),
      ),
      "after stray bytes": withSegments(jpeg, segment(0xe5, "x"), bytesOf([0, 0]), photoshop(own)),
      "bare in a PNG": withChunk(png, profile("iptc", iim)),
      "as a resource in a PNG": withChunk(png, profile("IPTC profile", own)),
      "as a TIFF's bytes": bytesOf(TIFF_HEADER, directory([33_723, 7, iim.length, 26]), iim),
      "as a TIFF's long numbers": bytesOf(TIFF_HEADER, directory([33_723, 4, iim.length / 4, 26]), iim),
    };
    for (const [place, file] of Object.entries(files)) {
      expect.soft(await readDescriptions(file), place).toEqual([{ text: "Rex!", source: "iptc" }]);
    }
  });

  test("an encoding that the file names is believed", async () => {
    expect(await textsIn(withIptc(bytesOf("ko\xe8ka"), "\x1b/B"))).toEqual(["kočka"]);
    expect(await textsIn(withIptc(bytesOf("Rex\x92s caf\xe9"), "\x1b%5"))).toEqual(["Rex’s café"]);
    // Its high bytes vary more than its low ones, as they would in the wrong order.
    const marked = Buffer.from("\uFEFF一把刀", "utf16le");
    expect(await textsIn(withComment("UNICODE\0", marked))).toEqual(["一把刀"]);
  });

  test("text in another encoding than its field's is marked, and never passes for other letters", async () => {
    // "kočka" in Windows-1250, "вод" in Windows-1251, and a curly quote in Windows-1252.
    const older = ["ko\xe8ka", "\xe2\xee\xe4\xe0\xe2", "Rex\x92s!"].flatMap((text) => [
      withIptc(bytesOf(text)),
      withField(0x10e, 2, bytesOf(text, "\0")),
      withComment("ASCII\0\0\0", text),
      withChunk(png, chunk("iTXt", "Description\0\0\0\0\0", text)),
    ]);
    const files = [
      ...older,
      withComment("UNICODE\0", windows),
      withComment("JIS\0\0\0\0\0", "8$8$"),
      withChunk(png, chunk("tEXt", "Description\0", Buffer.from("Café 犬"))),
      withChunk(png, chunk("tEXt", "Description\0Rex\x92s!")),
    ];
    for (const [at, file] of files.entries()) {
      expect.soft(await textsIn(file), `file ${at}`).toEqual([expect.stringMatching(/^[ -~]*(\uFFFD[ -~]*)+$/)]);
    }
    expect(await textsIn(withChunk(png, chunk("zTXt", "Description\0\0not deflate")))).toEqual([]);
  });

  test("XMP's other ways to say the same", async () => {
    const item = (inside: string) =>
      `<dc:description><rdf:Alt><rdf:li xml:lang="x-default"${inside}</rdf:li></rdf:Alt></dc:description>`;
    const packets = [
      packet(item(' rdf:parseType="Resource"><o:by>Ann</o:by><rdf:value>Rex</rdf:value>')),
      packet(item('><rdf:Description rdf:value="Rex" o:by="Ann"/>')),
      packet("", 'xmlns:tiff="http://ns.adobe.com/tiff/1.0/" tiff:ImageDescription="Rex"'),
    ];
    for (const xml of packets) expect.soft(await textsIn(Buffer.from(xml)), xml).toEqual(["Rex"]);
  });

  test("a JPEG's XMP under Flickr's header is read after the standard one, and writing leaves it", async () => {
    const file = withSegments(jpeg, segment(0xe1, "XMP\0://ns.adobe.com/xap/1.0/\0", BILINGUAL));
    expect(await readDescriptions(file)).toEqual([{ text: "Old", source: "older-xmp" }]);
    expect(await textsIn(embedDescription(file, "New"))).toEqual(["New", "New", "Old"]);
  });

  test("filler is no description, and a short caption is one", async () => {
    const described = (ImageDescription: string) =>
      swatch()
        .withExif({ IFD0: { ImageDescription, Make: "Acme", Model: "X1" } })
        .jpeg()
        .toBuffer();
    for (const filler of [
      "OLYMPUS DIGITAL CAMERA    ",
      "SONY DSC",
      "   ",
      "DCIM\\100GOPRO",
      "cof",
      "Acme X1",
      "IMG_0042",
      "Created with GIMP",
      "Processed with VSCO with a6 preset",
    ]) {
      expect(await textsIn(await described(filler)), filler).toEqual([]);
    }
    for (const caption of ["Harvest", "A digital camera", "1984", "P-51", "Made with Inkscape: a map of the town"]) {
      expect(await textsIn(await described(caption))).toEqual([caption]);
    }
    const settings = exifWith(0x9286, bytesOf("ASCII\0\0\0filter: 0; touch: -1; module: photo;"));
    expect(await textsIn(withSegments(jpeg, settings))).toEqual([]);
  });
});

describe("writing", () => {
  test.for(Object.entries(PHOTOS))("%s keeps its pixels, metadata and trailing data", async ([, photo]) => {
    const original = bytesOf(photo, "trailing");
    const written = embedDescription(original, "A <dog> & café 🐕");
    const [before, after] = [await sharp(original).metadata(), await sharp(written).metadata()];
    expect(await pixelsOf(written)).toEqual(await pixelsOf(original));
    expect([after.exif, after.icc]).toEqual([before.exif, before.icc]);
    expect(asText(written.subarray(-8))).toBe("trailing");
    expect(asText(after.xmp).match(/<rdf:li xml:lang="x-default">A &lt;dog&gt; &amp; café 🐕</g)).toHaveLength(2);
    if (before.xmp) expect(asText(after.xmp)).toMatch(/o:rating="5".*<rdf:li xml:lang="de">Ein Hund</);
    expect(asText(after.xmp)).not.toContain("Old");
    expect(embedDescription(written, "A <dog> & café 🐕")).toEqual(written);
  });

  test("any text is read back as it was written", async () => {
    const awkward = fc.constantFrom("]]>", "&amp;", "\r\n", "\u2028", "$&", '"', "<!--", "\t", "Å", "\uFFFD");
    const texts = fc.array(fc.oneof(awkward, fc.string({ unit: "grapheme", maxLength: 3 })));
    const property = fc.property(fc.constantFrom(...Object.values(PHOTOS)), texts, async (photo, pieces) => {
      const text = `A ${pieces.join("")}.`;
      for (const file of [embedDescription(photo, text), sidecarWith(text)]) {
        expect(await readDescriptions(file)).toEqual([
          { text, source: "xmp-description" },
          { text, source: "xmp-alt-text" },
        ]);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
    expect(await textsIn(sidecarWith("A\0b\ud800"))).toContain("A b\uFFFD");
  });

  test("a gain map is still found, on whichever side of its index the XMP grows or shrinks", () => {
    const [small, large] = [BILINGUAL, packet(languages({ "x-default": "long ".repeat(500) }))].map((xml) =>
      segment(0xe1, XMP, xml),
    );
    for (const [before, after] of [
      [[], []],
      [[small], []],
      [[], [small]],
      [[large], []],
      [[], [large]],
    ]) {
      const written = Buffer.from(embedDescription(multiPicture(before, after), "New"));
      const origin = written.indexOf("MPF\0") + 4;
      const [mainLength, secondOffset] = [4, 24].map((field) => written.readUInt32BE(origin + 26 + field));
      expect(mainLength).toBe(written.length - jpeg.length);
      expect(written.subarray(origin + secondOffset)).toEqual(jpeg);
    }
  });

  test("the old text does not live on under its own language", () => {
    const old = Buffer.from(packet(languages({ "x-default": "Old", "en-US": "Old", de: "Alt" })));
    expect(asText(sidecarWith("New", old))).toContain(languages({ "x-default": "New", de: "Alt" }));
  });

  const defaultOf = (file: Uint8Array, name: string) =>
    new RegExp(`:${name}\\b[^>]*><rdf:Alt><rdf:li[^>]*>([^<]*)`).exec(asText(file))?.[1];

  test("an alt text stops at 250 characters, and goes on in the extended description", () => {
    const sentence = "A dog runs on the grass by the lake.";
    const sentences = (count: number) => Array(count).fill(sentence).join(" ");
    for (const [text, altText, rest] of [
      ["🐕".repeat(250), "🐕".repeat(250), undefined],
      [sentences(9), sentences(6), sentences(3)],
      [`Dr. Rex${" dogs".repeat(50)}`, `Dr. Rex${" dogs".repeat(48)}…`, "dogs dogs"],
      ["🐕".repeat(251), `${"🐕".repeat(249)}…`, "🐕🐕"],
    ] as const) {
      const written = sidecarWith(text, sidecarWith(sentences(20)));
      const values = ["description", "AltTextAccessibility", "ExtDescrAccessibility"].map((name) =>
        defaultOf(written, name),
      );
      expect(values).toEqual([text, altText, rest]);
    }
    const own = Buffer.from(asText(sidecarWith(sentences(7))).replace(`>${sentence}<`, ">Mine<"));
    for (const text of ["Short", sentences(9)])
      expect(defaultOf(sidecarWith(text, own), "ExtDescrAccessibility")).toBe("Mine");
  });

  test.for(["jpeg", "png", "webp"] as const)("what writing replaced in a %s file can be put back", async (format) => {
    const description = languages({ "x-default": "Old", "en-US": "Old", de: "Alt" });
    const altText = 'xmlns:i="http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/" i:AltTextAccessibility="Other"';
    const original = await swatch().withXmp(packet(description, altText)).toFormat(format).toBuffer();
    const restored = embedDescription(embedDescription(original, "New. ".repeat(99)), keepDescriptions(original));
    expect(await readDescriptions(restored)).toEqual(await readDescriptions(original));
    expect(asText(restored)).toMatch(/"x-default">Old<.*"en-US">Old<.*"de">Alt<.*/);
    expect(asText(restored)).not.toContain("New");
  });

  test("a PNG's packet is marked read-only", () => {
    expect(asText(embedDescription(png, "New"))).toContain('<?xpacket end="r"?>');
  });

  test("a picture taken out of a multi-picture file has no index to correct", async () => {
    const attributes = segment(0xe2, `MPF\0${TIFF_HEADER}`, directory([0xb000, 7, 4, 0x30313030], [0xb101, 4, 1, 2]));
    const written = embedDescription(withSegments(jpeg, attributes), "New");
    expect(Buffer.from(written).includes(attributes)).toBe(true);
    expect(await textsIn(written)).toContain("New");
  });

  test("EXIF that runs on into a second segment stays in one piece", () => {
    const exif = bytesOf(exifWith(0x9286, bytesOf("ASCII\0\0\0")), segment(0xe1, "Exif\0\0more"));
    expect(Buffer.from(embedDescription(withSegments(jpeg, exif), "New")).includes(exif)).toBe(true);
  });

  test("a maker note still points at its preview after the picture", () => {
    const main = (length: number) => withSegments(jpeg, exifWith(0x927c, directory([0x101, 4, 1, length - 12])));
    const written = Buffer.from(embedDescription(bytesOf(main(main(12).length), jpeg), "New"));
    expect(written.subarray(12 + written.readUInt32BE(12 + 44 + 10))).toEqual(jpeg);
  });

  const extended = (xml: string, offset = 0) =>
    segment(0xe1, "http://ns.adobe.com/xmp/extension/\0", "0".repeat(32), u32(16), u32(offset), xml);

  test("extended XMP stays, with the property that links to it", () => {
    const [link, rest] = [`o:HasExtendedXMP="${"0".repeat(32)}"`, extended(packet("<o:depth>AAAA</o:depth>"))];
    const written = embedDescription(withSegments(jpeg, segment(0xe1, XMP, packet("", link)), rest), "New");
    expect([link, rest].map((part) => Buffer.from(written).includes(part))).toEqual([true, true]);
  });

  test("ImageMagick's XMP after the pixels becomes the standard chunk", async () => {
    const hex = `\nxmp\n  ${BILINGUAL.length}\n${Buffer.from(BILINGUAL).toString("hex").replace(/.{72}/g, "$&\n")}\n`;
    const original = withChunk(png, chunk("zTXt", "Raw profile type xmp\0\0", deflateSync(hex)), png.length - 12);
    expect(await textsIn(original)).toEqual(["Old"]);
    const written = embedDescription(original, "New");
    expect(asText((await sharp(written).metadata()).xmp)).toMatch(/New.*Ein Hund/);
    expect(asText(written)).not.toContain("Raw profile");
  });

  test("what cannot be done safely is refused, with the reason", async () => {
    const withXmp = (xml: string) => withSegments(jpeg, segment(0xe1, XMP, xml));
    const bomb = chunk("zTXt", "XML:com.adobe.xmp\0\0", deflateSync(Buffer.alloc(17e6)));
    const gif = await swatch().gif().toBuffer();
    const refusals: [Uint8Array, string][] = [
      [gif, "only a JPEG, PNG or WebP"],
      [png.subarray(0, -5), "cut short"],
      [withXmp(BILINGUAL.slice(0, -30)), "XMP is damaged"],
      [withXmp(packet("<o:place>Caf\xe9</o:place>")), "XMP is damaged"],
      [withXmp(`<!DOCTYPE x>${BILINGUAL}`), "standard form"],
      [withXmp(packet(`<o:long>${"x".repeat(65_100)}</o:long>`)), "64 KB"],
      [withSegments(withXmp(BILINGUAL), segment(0xe1, XMP, BILINGUAL)), "more than one"],
      [withSegments(jpeg, extended(BILINGUAL)), "extended XMP"],
      [withSegments(jpeg, segment(0xeb, "JP\0\x01\0\0\0\x01\0\0\0 jumb\0\0\0\x18jumdc2pa")), "Content Credentials"],
      [withSegments(jpeg, extended("ription>", 8), extended("<dc:desc")), "extended XMP"],
      [withChunk(png, chunk("dSIG")), "digital signature"],
      [withChunk(png, chunk("NEWS")), "critical chunk"],
      [withChunk(png, chunk("caBX")), "Content Credentials"],
      [bytesOf(jpeg, "AXS!", u32(0), u32(0)), "AFCP"],
      [bytesOf(jpeg, "QDIOBS"), "sound recording"],
      [withChunk(png, bomb), "too large"],
      [withChunk(png, chunk("tEXt", "XML:com.adobe.xmp\0", packet("<a/>".repeat(200_000)))), "too large"],
    ];
    for (const [file, reason] of refusals) expect(() => embedDescription(file, "New")).toThrow(reason);
    for (const text of ["notes", "<html/>"])
      expect(() => sidecarWith("New", Buffer.from(text))).toThrow(DescriptionError);
    expect([gif, png].map((file) => canEmbed(file.subarray(0, 64)))).toEqual([false, true]);
  });
});

test("a damaged file is read without error, and is either refused or given a description that stays put", async () => {
  const files = [...Object.values(PHOTOS), multiPicture([], [segment(0xe1, XMP, BILINGUAL)]), Buffer.from(BILINGUAL)];
  const outcomes = new Set();
  const property = fc.property(damaged(files), async (file) => {
    const copy = file.slice();
    await readDescriptions(file);
    const write = (bytes: Uint8Array) => (canEmbed(file) ? embedDescription(bytes, "New") : sidecarWith("New", bytes));
    const outcome = await Promise.resolve(file)
      .then(write)
      .catch((error) => error);
    outcomes.add(outcome.constructor);
    if (outcome instanceof Uint8Array) expect(Buffer.compare(write(outcome), outcome)).toBe(0);
    expect(Buffer.compare(file, copy)).toBe(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 1500 });
  expect(outcomes).toEqual(new Set([Uint8Array, DescriptionError]));
});
