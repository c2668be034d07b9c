import type { Beam, Caption } from "../../captioner/caption.ts";
import type { MenuModel } from "../models/store.ts";
import type { Result } from "../pane/session.ts";
import type { Photo } from "../photo/store.ts";
import type { Settings } from "../settings/schema.ts";
import { useSettings } from "../settings/store.ts";

/** What the user is looking at, besides the photo. */
export interface View extends Pick<Caption, "grid" | "unsure"> {
  model: string;
  /** Of that model's weights, if it is one of the site's. */
  revision?: string;
  origin: "computed" | "precomputed" | "shared";
  beam: Beam;
  selected?: number;
  /** Without the model, the beam and the word. */
  settings: Settings;
}

/** Those that the caption was made with: the page's own are ahead while a new one is under way, or was refused. */
function settingsOf({ options: { detail: _, ...options } }: Result): Settings {
  const { startWith, continueFrom, panel, showsFeedback } = useSettings.getState();
  const continues = continueFrom !== undefined && continueFrom === options.startWith;
  return { ...options, ...(continues && { startWith, continueFrom }), panel, showsFeedback };
}

export function viewOf({ name, revision, folder }: MenuModel, { shared }: Photo, result: Result): View {
  const { caption, selection, given } = result;
  const { beam, pinned } = selection.getState();
  // No model of a site has a slash, so a user's folder is never taken for one.
  const own = folder ? `${name}/` : name;
  const givenAs = shared ? "shared" : "precomputed";
  return {
    model: given && shared ? shared.model : own,
    revision: given && shared ? shared.revision : revision,
    origin: given ? givenAs : "computed",
    beam: caption.beams[beam],
    grid: caption.grid,
    unsure: caption.unsure,
    selected: pinned,
    settings: settingsOf(result),
  };
}
