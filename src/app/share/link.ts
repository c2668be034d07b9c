// A share link's fragment, to and from what it says. docs/formats.md describes it.
import crc32 from "crc-32";
import * as z from "zod/mini";
import type { Caption } from "../../captioner/caption.ts";
import { readHeader } from "../../photo/header.ts";
import { Settings } from "../settings/schema.ts";
import {
  type Numbers,
  packAttention,
  packJson,
  packNumbers,
  toBytes,
  toText,
  unpackAttention,
  unpackJson,
  unpackNumbers,
} from "./packing.ts";

const VERSION = "1";
export const MAX_LINK_LENGTH = 8000;
const MAX_PICTURE_SIDE = 256;
const MAX_GRID_SIDE = 32;
const MAX_WORDS = 64;

/** No spaces, and nothing that XML cannot hold or that reverses the text around it. */
const Word = z.string().check(z.regex(/^[^\s\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\p{Bidi_Control}]+$/u));
const Share = z.number().check(z.minimum(0), z.maximum(1));
const Position = z.int().check(z.minimum(0), z.maximum(MAX_WORDS - 1));

/** What most links do without. */
const Extras = z.partial(
  z.object({
    settings: Settings,
    /** The positions of the words that the model lacks. */
    unknown: z.array(Position),
    /** Each word's four feedback gates, if they were charted. */
    feedback: z.array(z.array(Share).check(z.length(4))),
    /** Of the selected word. */
    runnersUp: z.array(z.object({ word: Word, probability: Share })).check(z.maxLength(10)),
  }),
);

export interface Link extends Pick<Caption, "unsure"> {
  model: string;
  /** A sample's id, or a small JPEG or WebP file. */
  photo: string | Uint8Array<ArrayBuffer>;
  words: string[];
  numbers?: Numbers;
  attention?: { grid: [number, number]; maps: number[][] };
  /** What the link lacks is among the captions that the site keeps for this revision of the model. */
  revision?: string;
  selected?: number;
  extras: z.infer<typeof Extras>;
}

export class LinkError extends Error {
  override name = "LinkError";
}

const checksumOf = (fields: URLSearchParams) => (crc32.str(fields.toString()) >>> 0).toString(36);

/** The fragment, without its "#". */
export function writeLink({ model, photo, words, numbers, attention, revision, selected, unsure, extras }: Link) {
  const fields = Object.entries({
    v: VERSION,
    m: model,
    s: typeof photo === "string" ? photo : undefined,
    r: revision,
    c: words.join(" "),
    w: selected?.toString(),
    u: unsure,
    n: numbers && packNumbers(numbers),
    x: JSON.stringify(extras) === "{}" ? undefined : packJson(extras),
    g: attention?.grid.join("x"),
    a: attention && packAttention(attention.maps),
    p: typeof photo === "string" ? undefined : toText(photo),
  });
  const present = new URLSearchParams(fields.filter((field): field is [string, string] => field[1] !== undefined));
  // Last, so that a cut anywhere shows.
  return `${present}&k=${checksumOf(present)}`;
}

const Fields = z.object({
  m: z.string().check(z.regex(/^[^\p{C}]{1,100}$/u)),
  s: z.optional(z.string().check(z.regex(/^[a-z0-9-]{1,40}$/))),
  r: z.optional(z.string().check(z.regex(/^[0-9a-f]{4}$/))),
  c: z.string(),
  w: z.optional(z.string().check(z.regex(/^\d+$/))),
  u: z.optional(z.enum(["unreadable", "guess"])),
  n: z.optional(z.string()),
  x: z.optional(z.string()),
  g: z.optional(z.string()),
  a: z.optional(z.string()),
  p: z.optional(z.string()),
});
const Words = z.array(Word).check(z.maxLength(MAX_WORDS));
const GridSide = z.int().check(z.minimum(1), z.maximum(MAX_GRID_SIDE));

function pictureIn(text = "") {
  const picture = toBytes(text);
  const { format, width, height } = readHeader(picture);
  if (format !== "webp" && format !== "jpeg") throw new RangeError("a picture of another kind");
  if (Math.max(width, height) > MAX_PICTURE_SIDE) throw new RangeError("too large a picture");
  return picture;
}

function attentionIn(text: string, words: number, sides = "") {
  const grid = z.tuple([GridSide, GridSide]).parse(sides.split("x").map(Number));
  return { grid, maps: unpackAttention(text, words, grid[0] * grid[1]) };
}

function contentsOf(fields: URLSearchParams): Link {
  const { m, s, r, c, w, u, n, x, g, a, p } = Fields.parse(Object.fromEntries(fields));
  const words = Words.parse(c.split(" "));
  const extras = x === undefined ? {} : Extras.parse(unpackJson(x));
  const selected = w === undefined ? undefined : Number(w);
  if ((selected ?? 0) >= words.length || (extras.feedback ?? words).length !== words.length) {
    throw new RangeError("parts of another caption");
  }
  if (n === undefined && (s === undefined || r === undefined)) throw new RangeError("no numbers");
  return {
    model: m,
    photo: s ?? pictureIn(p),
    words,
    numbers: n === undefined ? undefined : unpackNumbers(n, words.length),
    attention: a === undefined ? undefined : attentionIn(a, words.length, g),
    revision: r,
    selected,
    unsure: u,
    extras,
  };
}

/** Throws only a `LinkError`, whose message is for the person who opened the link. */
export function readLink(fragment: string): Link {
  const damaged = (cause?: unknown) =>
    new LinkError("This link is cut short or altered, so it cannot be shown. Ask for the whole link again.", { cause });
  if (fragment.length > MAX_LINK_LENGTH) throw damaged();
  const fields = new URLSearchParams(fragment);
  if (Number(fields.get("v")) > Number(VERSION)) {
    throw new LinkError("This link comes from a newer version of Trigate. Update this page and open it again.");
  }
  // A link copied out of a sentence may bring its full stop or bracket along.
  const checksum = fields.get("k")?.match(/^[0-9a-z]+/)?.[0];
  fields.delete("k");
  if (fields.get("v") !== VERSION || checksum !== checksumOf(fields)) throw damaged();
  try {
    return contentsOf(fields);
  } catch (cause) {
    throw damaged(cause);
  }
}
