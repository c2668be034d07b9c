import { addTo, keyOf, withoutExtension } from "../names.ts";

export interface Match {
  /** None when the photo is missing, several when the name is ambiguous. */
  files: string[];
  /** Whether folders in the name had to be ignored. */
  loose?: boolean;
}

export const isAbsolute = (name: string): boolean => /^(\/|[a-z]+:)/i.test(name);

/** A name that was typed or pasted may differ in its kind of space: a Mac puts a narrow one in a screenshot's. */
const looseKeyOf = (name: string) => keyOf(name).replace(/\p{Zs}/gu, " ");

function resolved(name: string): string {
  const parts: string[] = [];
  for (const part of name.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** Finds the photo that a caption file means, in whatever sub-folder it was unpacked. Paths start from one root. */
export class PhotoIndex {
  readonly #files: Set<string>;
  readonly #byKey: Map<string, string>;
  /** Each photo under every ending of its path: "b/c.jpg" and "c.jpg", and "c" for lists of bare ids. */
  readonly #byEnding = new Map<string, string[]>();
  readonly #folders = new Set<string>();

  constructor(files: string[]) {
    this.#files = new Set(files);
    this.#byKey = new Map(files.map((file) => [looseKeyOf(file), file]));
    for (const file of files) {
      const parts = looseKeyOf(file).split("/");
      const endings = parts.map((_, start) => parts.slice(start).join("/"));
      for (const ending of new Set([...endings, withoutExtension(parts[parts.length - 1])])) {
        addTo(this.#byEnding, ending, file);
      }
      for (const folder of parts.slice(0, -1)) this.#folders.add(folder);
    }
  }

  /** The photo at just that place. `from` is the caption file's folder. */
  at(name: string, from: string): string | undefined {
    if (isAbsolute(name)) return undefined;
    const exact = resolved(`${from}/${name}`);
    return this.#files.has(exact) ? exact : this.#byKey.get(looseKeyOf(exact));
  }

  /** The photos anywhere whose paths end most like the name. */
  search(name: string): Match {
    const parts = looseKeyOf(name).split("/");
    for (let start = 0; start < parts.length; start++) {
      const files = this.#byEnding.get(parts.slice(start).join("/"));
      if (files) return { files, loose: start > 0 };
      // The photo's own folder is here without it, so a namesake elsewhere is another photo.
      if (start === parts.length - 2 && this.#folders.has(parts[start])) break;
    }
    return { files: [] };
  }
}

/** The photos that each name of one caption file may mean. cats/1.jpg and dogs/1.jpg are not both the one 1.jpg here. */
export function matchAll(names: string[], find: (name: string) => Match): Map<string, string[]> {
  const matches = Array.from(new Set(names), (name) => ({ name, ...find(name) }));
  const claims = new Map<string, string[]>();
  for (const { name, files } of matches) if (files.length === 1) addTo(claims, files[0], looseKeyOf(name));
  const contested = new Set([...claims].filter(([, keys]) => new Set(keys).size > 1).map(([file]) => file));
  return new Map(
    matches.map(({ name, files, loose }) => [
      name,
      loose && files.length === 1 && contested.has(files[0]) ? [] : files,
    ]),
  );
}
