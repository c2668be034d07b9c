import type { Document } from "@xmldom/xmldom";
import ExifReader, { type ExpandedTags } from "exifreader";
import { fromWindows1252, hasTag, viewOf } from "../bytes.ts";
import { type Format, formatOf } from "../formats.ts";
import { isFiller, isSettings } from "./filler.ts";
import { jpegXmp } from "./jpeg.ts";
import { pngXmp } from "./png.ts";
import { webpXmp } from "./webp.ts";
import { ALT_TEXT, DESCRIPTION, MAX_XMP_BYTES, parseXmp, textsOf, xmlOf } from "./xmp.ts";

export interface Description {
  text: string;
  source: "xmp-description" | "xmp-alt-text" | "iptc" | "exif" | "png-text";
}

/** These find the very packet that writing would change, so that no description is replaced unseen. */
const PACKETS: { [format in Format]?: (file: Uint8Array) => Uint8Array | undefined } = {
  jpeg: jpegXmp,
  png: pngXmp,
  webp: webpXmp,
};

/** Damage in one kind of metadata must not hide the others. */
async function orNothing<Result>(read: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await read();
  } catch {
    return undefined;
  }
}

/** ExifReader's XMP tags have no namespaces, so this keeps the documents that it finds, to be read exactly. */
function tagsOf(file: Uint8Array, documents: Document[]): Promise<ExpandedTags> {
  const parseFromString = (xml: string) => documents[documents.push(parseXmp(xml)) - 1];
  return ExifReader.loadView(viewOf(file), {
    async: true,
    expanded: true,
    domParser: { parseFromString },
    excludeTags: { icc: true, makerNotes: true, mpf: true, thumbnail: true, gps: true },
    decompress: { maxDecompressedSize: MAX_XMP_BYTES },
  });
}

/** Old fields name no encoding, and are UTF-8 or what Windows wrote. */
function legacyText(bytes: Uint8Array): string {
  const text = new TextDecoder().decode(bytes);
  return text.includes("\uFFFD") ? fromWindows1252(bytes) : text;
}

/** Programs disagree on the byte order. Text stays within a few blocks of Unicode, so its high bytes vary less. */
function utf16Text(bytes: Uint8Array): string {
  const variety = (parity: number) => new Set(bytes.filter((_, at) => at % 2 === parity)).size;
  const isLittle = hasTag(bytes, "\xff\xfe") || (!hasTag(bytes, "\xfe\xff") && variety(1) <= variety(0));
  return new TextDecoder(isLittle ? "utf-16le" : "utf-16be").decode(bytes);
}

/** EXIF's UserComment starts with eight bytes that name its encoding. */
function userComment(value: unknown): string {
  if (!Array.isArray(value)) return "";
  if (value.some((piece) => typeof piece === "string")) return value.join("").replace(/^ASCII/, "");
  const bytes = Uint8Array.from(value);
  if (hasTag(bytes, "UNICODE")) return utf16Text(bytes.subarray(8));
  return legacyText(hasTag(bytes, "ASCII") || bytes[0] === 0 ? bytes.subarray(8) : bytes);
}

/** Where Windows wrote a curly quote or a dash, a reader of Latin-1 finds one of these control characters. */
const mended = (text: string) =>
  text.replace(/[\x80-\x9f]/g, (control) => fromWindows1252(Uint8Array.of(control.charCodeAt(0))));

/** Fields of a fixed size are filled up with zeros or spaces. */
const tidy = (text: unknown) => (typeof text === "string" ? mended(text.split("\0", 1)[0]).trim() : "");

/**
 * The descriptions in a photo of any format or in an XMP sidecar, the most trustworthy first, and of each XMP property
 * one language. Filler and whatever cannot be read are left out.
 */
export async function readDescriptions(file: Uint8Array): Promise<Description[]> {
  const format = formatOf(file);
  const documents: Document[] = [];
  // ExifReader knows neither sidecars in general nor every way in which a photo holds XMP.
  await orNothing(() => {
    const packet = format ? PACKETS[format]?.(file) : file.length <= MAX_XMP_BYTES && file;
    if (packet) documents.push(parseXmp(xmlOf(packet, { fatal: false })));
  });
  const { exif, iptc, pngText } = (format && (await orNothing(() => tagsOf(file, documents)))) || {};

  // The library's types leave these two out.
  const { XPComment, UserComment } = (exif ?? {}) as Record<
    string,
    { value: unknown; description: string } | undefined
  >;
  const comment = (text: unknown) => (isSettings(tidy(text)) ? "" : text);
  // A keyword may come with its language, in brackets.
  const png = (keyword: RegExp) => Object.entries(pngText ?? {}).find(([key]) => keyword.test(key))?.[1].description;
  const candidates: [Description["source"], unknown[]][] = [
    ["xmp-description", documents.flatMap((document) => textsOf(document, DESCRIPTION))],
    ["xmp-alt-text", documents.flatMap((document) => textsOf(document, ALT_TEXT))],
    ["iptc", [iptc?.["Caption/Abstract"]?.description]],
    ["exif", [exif?.ImageDescription?.description]],
    ["png-text", [png(/^description( \(.*)?$/i)]],
    ["exif", [XPComment?.description]],
    ["exif", [comment(userComment(UserComment?.value))]],
    ["png-text", [comment(png(/^comment( \(.*)?$/i))]],
  ];
  const cameraNames = [exif?.Make, exif?.Model].map((tag) => tidy(tag?.description));
  return candidates.flatMap(([source, texts]) => {
    const text = texts.map(tidy).find((candidate) => !isFiller(candidate, cameraNames));
    return text ? [{ text, source }] : [];
  });
}
