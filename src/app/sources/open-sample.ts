import type { Caption } from "../../captioner/caption.ts";
import { SITE_MODELS } from "../models/site.ts";
import type { Given } from "../pane/given.ts";
import { usePanes } from "../pane/store.ts";
import { type ArrivingLabel, openPhoto } from "../photo/store.ts";
import { precomputedFile, type Sample } from "./samples.ts";

export const addressOf = ({ id }: Sample) => `samples/${id}.jpg`;
export const creditOf = ({ author, licence }: Sample) => `${author}, ${licence}`;

/** Nothing if the site has none for this model, or is out of reach. */
const fetchPrecomputed = (model: string, sample: string): Promise<Caption | undefined> =>
  fetch(new URL(precomputedFile(encodeURIComponent(model), sample), SITE_MODELS))
    .then((response) => (response.ok ? response.json() : undefined))
    .catch(() => undefined);

/** Something to explore, if the model is still on its way. */
async function standIn(sample: Sample): Promise<Given | undefined> {
  const session = usePanes.getState().sessions.at(0);
  if (!session || session.model.folder || session.store.getState().isReady) return undefined;
  const model = session.model.name;
  const caption = await fetchPrecomputed(model, sample.id);
  const label = "Precomputed by this model when the site was built. Your device takes over once it has the model.";
  return caption && { model, caption, label };
}

export function openSample(sample: Sample, label: Partial<ArrivingLabel> = { given: standIn(sample) }) {
  const download = fetch(addressOf(sample)).then((response) => response.blob());
  return openPhoto(download, { name: sample.name, credit: creditOf(sample), sample: sample.id, ...label });
}
