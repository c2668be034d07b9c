import { create } from "zustand";
import type { CaptionOptions } from "../../captioner/options.ts";
import { usePhoto } from "../photo/store.ts";
import type { Settings } from "./schema.ts";

/** While a link's settings are in force, `own` holds what the user has set, which is all that other photos get. */
type State = Settings & { own?: Settings };

export const useSettings = create<State>(() => ({}));

/** A setting that becomes undefined goes back to its default. */
const changed = (settings: Settings, changes: Settings): Settings =>
  Object.fromEntries(Object.entries({ ...settings, ...changes }).filter(([, value]) => value !== undefined));

export function changeSettings(changes: Settings): void {
  const { own, ...settings } = useSettings.getState();
  useSettings.setState({ ...changed(settings, changes), ...(own && { own: changed(own, changes) }) }, true);
}

/** For changes that make a new caption, whose beams have nothing to do with the old one's. */
export const recaption = (changes: Settings) => changeSettings({ shownBeam: undefined, ...changes });

/** Steering does nothing to a typed sentence, so it goes back to the model's own. */
export const steer = (changes: Settings) => recaption({ sentence: undefined, ...changes });

function steeringIn({ beam, people, startWith, never, mention, minWords, maxWords }: Settings): CaptionOptions {
  return { beam, people, startWith, never, mention, minWords, maxWords };
}

/** What applies to any photo. */
export const steeringOptions = (state = useSettings.getState()): CaptionOptions => steeringIn(state.own ?? state);

/** What applies to the photo on the page. */
export function captionOptions(settings: Settings = useSettings.getState()): CaptionOptions {
  const { startWith, continueFrom = startWith, region, gate, sentence } = settings;
  return { ...steeringIn(settings), startWith: continueFrom, region, gate, sentence, detail: true };
}

// The user's steering outlasts a photo. Experiments do not, nor does anything that a link brought.
usePhoto.subscribe(({ photo }, before) => {
  if (photo === before.photo) return;
  const state = useSettings.getState();
  const { model, panel, showsFeedback } = state.own ?? state;
  const own = changed(steeringOptions(state), { model, panel, showsFeedback });
  useSettings.setState(photo?.given?.held ? { ...photo.given.settings, model, own } : own, true);
});
