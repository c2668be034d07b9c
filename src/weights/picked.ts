import { checkLength, MissingFileError, ModelError, type ModelFiles } from "./files.ts";

/** A folder that the user picked, in a form that can be posted to a worker. */
export interface PickedFolder {
  name: string;
  /** By path inside the folder. */
  files: Map<string, Blob>;
}

/** From the files of an `<input webkitdirectory>`, whose paths all start with the folder's name. */
export function pickedFolder(files: File[]): PickedFolder {
  const [name] = files[0].webkitRelativePath.split("/");
  return { name, files: new Map(files.map((file) => [file.webkitRelativePath.slice(name.length + 1), file])) };
}

/** `within` is a subfolder's path, with a slash at the end. */
export function pickedFiles({ name, files }: PickedFolder, within = ""): ModelFiles {
  const describe = (file: string) => `${name}/${within}${file}`;
  return {
    describe,
    remedy: "Copy the model's folder again, and pick the copy.",
    async read(file, { maxBytes, verify, onBytes } = {}) {
      const blob = files.get(within + file);
      if (!blob) throw new MissingFileError(describe(file));
      checkLength(describe(file), blob.size, maxBytes);
      const buffer = await blob.arrayBuffer().catch((cause) => {
        throw new ModelError(`${describe(file)} has changed or moved. Pick the folder again.`, { cause });
      });
      const bytes = new Uint8Array(buffer);
      await verify?.(bytes);
      onBytes?.(bytes.length);
      return bytes;
    },
  };
}
