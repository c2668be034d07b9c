import CRC32 from "crc-32";
import { keyOf, type Sidecar, stemKeyOf, withoutExtension } from "./names.ts";

/** Finds names by their stems. A `Map` would hold some 200 bytes a name, and this table of their places holds 8. */
function byStem(names: string[]): (stem: string) => string[] {
  const slots = new Int32Array(2 * names.length + 1).fill(-1);
  const firstSlot = (key: string) => (CRC32.str(key) >>> 0) % slots.length;
  const after = (slot: number) => (slot + 1) % slots.length;
  for (const [place, name] of names.entries()) {
    let slot = firstSlot(stemKeyOf(name));
    while (slots[slot] >= 0) slot = after(slot);
    slots[slot] = place;
  }
  return (stem) => {
    const [key, found] = [keyOf(stem), [] as string[]];
    for (let slot = firstSlot(key); slots[slot] >= 0; slot = after(slot)) {
      if (stemKeyOf(names[slots[slot]]) === key) found.push(names[slots[slot]]);
    }
    return found;
  };
}

/** Which photo a file such as dog.txt or dog.jpg.txt belongs to. */
export class Owners {
  readonly #withStem: (stem: string) => string[];
  readonly #sidecarsWithStem: (stem: string) => string[];

  constructor(photos: string[], sidecars: string[] = []) {
    this.#withStem = byStem(photos);
    this.#sidecarsWithStem = byStem(sidecars);
  }

  #named = (name: string) => this.#withStem(withoutExtension(name)).filter((photo) => keyOf(photo) === keyOf(name));

  /** Every photo that some program would take the file to belong to. */
  possible(file: string): string[] {
    const stem = withoutExtension(file);
    return [...new Set([...this.#named(stem), ...this.#withStem(stem)])];
  }

  /** The best of those: a whole name beats a stem, and the same letter case beats another. Several if that is a tie. */
  likeliest(file: string): string[] {
    const stem = withoutExtension(file);
    const named = this.#named(stem);
    const photos = named.length > 0 ? named : this.#withStem(stem);
    const exact = photos.filter((photo) => photo === stem || withoutExtension(photo) === stem);
    return exact.length > 0 ? exact : photos;
  }

  /** The sidecars that may be a photo's: dog.jpg.txt before dog.txt. */
  sidecarsNear(photo: string): string[] {
    return [...new Set([photo, withoutExtension(photo)].flatMap(this.#sidecarsWithStem))];
  }

  /** dog.txt, or dog.jpg.txt where that could be another photo's too. */
  newSidecar(photo: string, extension: Sidecar): string {
    const short = `${withoutExtension(photo)}.${extension}`;
    return this.possible(short).some((other) => other !== photo) ? `${photo}.${extension}` : short;
  }
}
