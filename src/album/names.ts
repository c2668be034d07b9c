import { PHOTO_EXTENSIONS } from "../photo/formats.ts";

const SIDECARS = ["txt", "xmp"] as const;
export type Sidecar = (typeof SIDECARS)[number];
const TABLES = ["csv", "tsv", "json", "jsonl", "ndjson", "token"];
export const ALBUM_EXTENSIONS = [...PHOTO_EXTENSIONS, ...SIDECARS, ...TABLES];

/** What Flickr8k, Flickr30k and COCO publish beside their captions, and what `trigate eval` writes. */
export const COMPANIONS =
  /^(readme|licen[cs]e|(expert|crowdflower)annotations|(instances|person_keypoints|stuff|panoptic|image_info)_.*\.json)|\.lemma\.|-results\.json$/i;

/** Windows and macOS ignore letter case in names, and macOS may store an accent apart from its letter. */
export const keyOf = (name: string): string => name.normalize().toLowerCase();

export const baseOf = (name: string): string => name.slice(name.lastIndexOf("/") + 1);

/** With its last slash, or "" at the top. */
export const folderOf = (name: string): string => name.slice(0, name.lastIndexOf("/") + 1);

export const withoutExtension = (name: string): string => name.replace(/(?<=[^/\\])\.[^./\\]*$/, "");

export const stemKeyOf = (name: string): string => keyOf(withoutExtension(name));

export const extensionOf = (name: string): string => name.slice(withoutExtension(name).length + 1).toLowerCase();

/** Hidden names include the `._` files that macOS leaves on other systems' disks, and ".." too. */
export const isAlbumFile = (name: string): boolean =>
  !/(^|[/\\])\./.test(name) && ALBUM_EXTENSIONS.includes(extensionOf(name));

export const isPhoto = (name: string): boolean => isAlbumFile(name) && PHOTO_EXTENSIONS.includes(extensionOf(name));

export const isSidecar = (name: string): boolean => SIDECARS.some((kind) => kind === extensionOf(name));

/** Whether a file that belongs to no one photo may list the captions of many. */
export const mayBeTable = (name: string): boolean =>
  !COMPANIONS.test(baseOf(name)) &&
  (TABLES.includes(extensionOf(name)) || /(caption|token|metadata).*\.txt$/i.test(baseOf(name)));

export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
