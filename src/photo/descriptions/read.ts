import type { Document } from "@xmldom/xmldom";
import ExifReader, { type ExpandedTags } from "exifreader";
import { viewOf } from "../bytes.ts";
import { type Format, formatOf } from "../formats.ts";
import { olderTexts } from "./exif.ts";
import { isFiller, isSettings } from "./filler.ts";
import { iptcCaption } from "./iptc.ts";
import { jpegXmp, misnamedXmp } from "./jpeg.ts";
import { pngText, pngXmp } from "./png.ts";
import { webpXmp } from "./webp.ts";
import { ALT_TEXT, DESCRIPTION, DESCRIPTION_ALIASES, MAX_XMP_BYTES, parseXmp, textsOf, xmlOf } from "./xmp.ts";

export interface Description {
  /** U+FFFD stands for bytes that are not in the encoding which their field should have. */
  text: string;
  source: "xmp-description" | "xmp-alt-text" | "older-xmp" | "iptc" | "exif" | "png-text";
}

/** These find the very packet that writing would change, so that no description is replaced unseen. */
const PACKETS: { [format in Format]?: (file: Uint8Array) => Uint8Array | undefined } = {
  jpeg: jpegXmp,
  png: pngXmp,
  webp: webpXmp,
};

/** A file in no photo's format is taken for a sidecar. */
export function packetIn(file: Uint8Array): Uint8Array | undefined {
  const format = formatOf(file);
  return format ? PACKETS[format]?.(file) : file;
}

function misnamedTexts(file: Uint8Array): string[] {
  const packet = formatOf(file) === "jpeg" && misnamedXmp(file);
  return packet ? textsOf(parseXmp(xmlOf(packet, { fatal: false })), DESCRIPTION) : [];
}

/** Damage in one kind of metadata must not hide the others. */
async function orNothing<Result>(read: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await read();
  } catch {
    return undefined;
  }
}

/** What ExifReader is given for each packet. Its own tags have no namespaces, and take longer than the parsing. */
const NO_TAGS = /* @__PURE__ */ parseXmp('<rdf:RDF xmlns:rdf="unused"><rdf:Description/></rdf:RDF>');

function tagsOf(file: Uint8Array, onXmp: (xml: string) => void): Promise<ExpandedTags> {
  function parseFromString(xml: string) {
    onXmp(xml);
    return NO_TAGS;
  }
  return ExifReader.loadView(viewOf(file), {
    async: true,
    expanded: true,
    includeOffsets: true,
    domParser: { parseFromString },
    excludeTags: { icc: true, makerNotes: true, mpf: true, thumbnail: true, gps: true },
    decompress: { maxDecompressedSize: MAX_XMP_BYTES },
  });
}

/** Fields of a fixed size are filled up with zeros or spaces. These control characters come only of a wrong encoding. */
const tidy = (text = "") =>
  text
    .split("\0", 1)[0]
    .replace(/[\x80-\x9f]/g, "\uFFFD")
    .trim();

/**
 * The descriptions in a photo of any format or in an XMP sidecar, the most trustworthy first, and of each XMP property
 * one language. Filler and whatever cannot be read are left out.
 */
export async function readDescriptions(file: Uint8Array): Promise<Description[]> {
  const format = formatOf(file);
  const documents = new Map<string, Document>();
  const parse = (xml: string) => documents.set(xml, documents.get(xml) ?? parseXmp(xml));
  // ExifReader knows neither sidecars in general nor every way in which a photo holds XMP.
  await orNothing(() => {
    const packet = packetIn(file);
    if (packet && packet.length <= MAX_XMP_BYTES) parse(xmlOf(packet, { fatal: false }));
  });
  const tags = (format && (await orNothing(() => tagsOf(file, parse)))) || {};
  const older = await orNothing(() => olderTexts(file, tags));
  const png = (keyword: string) => (format === "png" ? orNothing(() => pngText(file, keyword)) : undefined);
  const xmp = (property: typeof DESCRIPTION) =>
    [...documents.values()].flatMap((document) => textsOf(document, property));
  const comment = (text?: string) => (isSettings(tidy(text)) ? "" : text);
  const candidates: [Description["source"], (string | undefined)[]][] = [
    ["xmp-description", xmp(DESCRIPTION)],
    ["xmp-alt-text", xmp(ALT_TEXT)],
    ["older-xmp", DESCRIPTION_ALIASES.flatMap(xmp)],
    ["older-xmp", (await orNothing(() => misnamedTexts(file))) ?? []],
    ["iptc", [await orNothing(() => iptcCaption(file, tags.exif?.["IPTC-NAA"]?.value))]],
    ["exif", [older?.description]],
    ["png-text", [await png("description")]],
    ["exif", [older?.windowsComment]],
    ["exif", [comment(older?.userComment)]],
    ["png-text", [comment(await png("comment"))]],
  ];
  const cameraNames = [tags.exif?.Make, tags.exif?.Model].map((tag) => tidy(tag?.description));
  return candidates.flatMap(([source, texts]) => {
    const text = texts.map(tidy).find((candidate) => !isFiller(candidate, cameraNames));
    return text ? [{ text, source }] : [];
  });
}
