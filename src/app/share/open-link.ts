import { sentenceOf } from "../../model/vocabulary.ts";
import { useModels } from "../models/store.ts";
import type { Given } from "../pane/given.ts";
import { closePane, showModel, usePanes } from "../pane/store.ts";
import { openPhoto } from "../photo/store.ts";
import { openSample } from "../sources/open-sample.ts";
import { SAMPLES } from "../sources/samples.ts";
import { notify } from "../ui/Notice.tsx";
import { beamSaying, fetchKept } from "./kept.ts";
import { LinkError, readLink } from "./link.ts";
import { captionOf } from "./shown-caption.ts";

const NOT_KEPT = "the file that the link refers to could not be downloaded from this site";

/** Shows what a link holds, and downloads no model. Rejects with a `LinkError`, having changed nothing. */
export async function openLink(fragment: string): Promise<void> {
  const link = readLink(fragment);
  const { photo, model: name, revision, selected, extras } = link;
  const itSaid = `Its caption was “${sentenceOf(link.words)}”`;
  const sample = SAMPLES.find(({ id }) => id === photo);
  if (typeof photo === "string" && !sample) throw new LinkError(`This link’s sample is not on this site. ${itSaid}`);
  const kept = sample && revision ? await fetchKept(name, revision, sample.id) : undefined;
  const caption = captionOf(link, kept);

  const { models } = useModels.getState();
  const own = models.find((model) => model.name === name && !model.folder);
  const model = own ?? models.at(0);
  if (!model) throw new LinkError(`This link cannot be shown without the site’s list of models. ${itSaid}`);

  const lacksAttention = revision !== undefined && !(kept && beamSaying(sentenceOf(link.words), kept));
  const label = [
    "Shared caption: it came in the link, and was not computed here.",
    !own && `It is by the model “${name}”, which this site does not have.`,
    lacksAttention && `Its attention is missing, since ${NOT_KEPT}.`,
  ];
  const given: Given | undefined = caption && {
    model: model.name,
    caption,
    label: label.filter(Boolean).join(" "),
    action: sample ? "Recompute it here" : "Recompute it from the small copy",
    held: true,
    settings: { ...extras.settings, shownBeam: undefined, word: selected },
  };

  // Any model that is open would start on the new photo.
  while (usePanes.getState().sessions.length > 0) closePane(0);
  if (sample) await openSample(sample, given && { given, shared: { model: name, revision } });
  if (typeof photo !== "string") {
    const shared = { model: name, picture: photo };
    await openPhoto(new Blob([photo]), { name: "Small copy of a shared photo", given, shared });
  }
  showModel(0, model, { held: given !== undefined });
  if (!given) notify(`The page shows its own result and not this link’s, since ${NOT_KEPT}. ${itSaid}`);
}
