import { MANIFEST_FILE, MissingFileError, ModelError, type ModelFiles } from "../../weights/files.ts";
import { httpFiles } from "../../weights/http.ts";
import { type PickedFolder, pickedFiles } from "../../weights/picked.ts";
import { type EncoderIdentity, encoderFolder } from "../manifest.ts";
import { type LoadListeners, loadModel, type Model } from "../model.ts";

export interface ModelSource {
  /** The address of the site's folder of models, with a slash at the end. */
  site: string;
  /** The name of one of the site's models, or a folder of the user's. */
  model: string | PickedFolder;
}

function encoderFiles({ site, model }: ModelSource, identity: EncoderIdentity): ModelFiles {
  const folder = `${encoderFolder(identity)}/`;
  const isPicked = typeof model !== "string";
  if (isPicked && model.files.has(folder + MANIFEST_FILE)) return pickedFiles(model, folder);

  const advice = isPicked
    ? `is neither on this site nor in ${model.name}/encoders. Run \`npx trigate models --model DIR\`, where DIR is the folder's path, and pick the folder again.`
    : `is not on this site. Run \`npx trigate models --model ${model}\` to add it.`;
  const files = httpFiles(new URL(folder, site));
  return {
    ...files,
    read: (file, options) =>
      files.read(file, options).catch((cause) => {
        if (file !== MANIFEST_FILE || !(cause instanceof MissingFileError)) throw cause;
        throw new ModelError(`The model's encoder, ${identity.name}, ${advice}`, { cause });
      }),
  };
}

export function loadFrom(source: ModelSource, listeners: LoadListeners): Promise<Model> {
  const { site, model } = source;
  const files =
    typeof model === "string" ? httpFiles(new URL(`${encodeURIComponent(model)}/`, site)) : pickedFiles(model);
  return loadModel(files, (identity) => encoderFiles(source, identity), listeners);
}
