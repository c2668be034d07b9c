import { addTo } from "../../album/names.ts";
import { PhotoIndex } from "../../album/tables/photo-index.ts";
import { type Edit, editStands, existingOf, type Survey } from "./caption.ts";

/** An edit is stored under its photo's hash and name. One under the hash alone names no photo. */
export const editKey = (hash: string, name: string) => `${hash}/${name}`;
const hashIn = (key: string) => key.split("/", 1)[0];
const nameIn = (key: string) => key.slice(hashIn(key).length + 1);

/** Of one content's edits, the keys that were made under none of the names that it has in this album. */
interface Heirs {
  /** By the photo whose name ends most like theirs, as when the album is opened from a folder further up. */
  moved: Map<string, string[]>;
  renamed: string[];
}

/** All the photos with one content, and all the edits of it. */
interface Content {
  photos: Set<string>;
  /** Undefined for one that has been undone. */
  edits: Map<string, Edit | undefined>;
  heirs?: Heirs;
}

/** How many of a name's last steps a key ends with too. */
function likeness(name: string, key: string): number {
  const [ours, theirs] = [name, key].map((path) => path.split("/").reverse());
  return [...ours, undefined].findIndex((step, at) => !step || step !== theirs[at]);
}

function heirsOf({ photos, edits }: Content): Heirs {
  const heirs: Heirs = { moved: new Map(), renamed: [] };
  let index: PhotoIndex | undefined;
  for (const key of [...edits.keys()].sort()) {
    if (!edits.get(key) || photos.has(nameIn(key))) continue;
    index ??= new PhotoIndex([...photos]);
    const { files } = index.search(nameIn(key));
    for (const photo of files) addTo(heirs.moved, photo, key);
    if (files.length === 0) heirs.renamed.push(key);
  }
  for (const [photo, keys] of heirs.moved) keys.sort((a, b) => likeness(photo, b) - likeness(photo, a));
  return heirs;
}

/** Which edit is which photo's. An edit follows its photo's content to a new name, yet each of two copies has its own. */
export function createEdits(names: string[]) {
  const contents = new Map<string, Content>();
  const surveys = new Map<string, Survey>();
  /** These may turn out to own the edits that bear their names. */
  const unread = new Set(names);
  /** By an unread photo's name, the contents that have such an edit. */
  const awaiting = new Map<string, string[]>();
  const changed = { names: new Set<string>(), hashes: new Set<string>() };

  function changing(hash: string): Content {
    const content: Content = contents.get(hash) ?? { photos: new Set(), edits: new Map() };
    contents.set(hash, content);
    content.heirs = undefined;
    changed.hashes.add(hash);
    return content;
  }

  function find(name: string): { key: string; edit?: Edit; content?: Content } {
    const survey = surveys.get(name) ?? {};
    const [own, content] = [editKey(survey.hash ?? "", name), contents.get(survey.hash ?? "")];
    if (!content?.edits.size || content.edits.get(own)) return { key: own, edit: content?.edits.get(own), content };
    content.heirs ??= heirsOf(content);
    const keys = (content.heirs.moved.get(name) ?? content.heirs.renamed).filter((key) => !unread.has(nameIn(key)));
    const key = keys.find((key) => editStands(content.edits.get(key), existingOf(survey))) ?? keys.at(0) ?? own;
    return { key, edit: content.edits.get(key), content };
  }

  return {
    setPhoto(name: string, survey: Survey): void {
      const former = surveys.get(name)?.hash;
      if (former) changing(former).photos.delete(name);
      if (survey.hash) changing(survey.hash).photos.add(name);
      surveys.set(name, survey);
      changed.names.add(name);
      if (unread.delete(name)) for (const hash of awaiting.get(name) ?? []) changed.hashes.add(hash);
    },
    surveyOf: (name: string) => surveys.get(name),
    set(key: string, edit?: Edit): void {
      changing(hashIn(key)).edits.set(key, edit);
      if (unread.has(nameIn(key))) addTo(awaiting, nameIn(key), hashIn(key));
    },
    /** Has the photos with this content counted among the changed. */
    touch: (hash: string) => void changed.hashes.add(hash),
    /** The photos whose caption may have changed since the last call. */
    takeChanged(): string[] {
      const ofContents = [...changed.hashes].flatMap((hash) => [...(contents.get(hash)?.photos ?? [])]);
      const taken = [...changed.names, ...ofContents];
      changed.names.clear();
      changed.hashes.clear();
      return taken;
    },
    knows: (key: string) => contents.get(hashIn(key))?.edits.has(key),
    of: (name: string) => find(name).edit,
    /** Every edit of this content, under whatever name. */
    allOf: (hash = "") =>
      [...(contents.get(hash)?.edits ?? [])].flatMap(([key, edit]) => (edit ? { ...edit, name: nameIn(key) } : [])),
    /** Where a change to the photo's caption goes: over an inherited edit only if its card, and no other, shows that. */
    keyFor(name: string): string {
      const { key, edit, content } = find(name);
      const survey = surveys.get(name) ?? {};
      const own = editKey(survey.hash ?? "", name);
      if (key === own || !editStands(edit, existingOf(survey))) return own;
      for (const copy of content?.photos ?? []) if (copy !== name && find(copy).key === key) return own;
      return key;
    },
  };
}
