import { createStore } from "zustand";
import { type OpenModel, openModel } from "../../captioner/browser/client.ts";
import type { TimedCaption } from "../../captioner/browser/engine.ts";
import type { Caption, CaptionOptions } from "../../captioner/caption.ts";
import type { BackendName } from "../../captioner/choose-backend.ts";
import type { LoadProgress } from "../../captioner/model.ts";
import type { SearchModel } from "../../captioner/search.ts";
import { SITE_MODELS } from "../models/site.ts";
import type { MenuModel } from "../models/store.ts";
import { type Photo, usePhoto } from "../photo/store.ts";
import { captionOptions, steeringOptions, useSettings } from "../settings/store.ts";
import { createSelection, type Selection } from "../words/selection.ts";
import type { Given } from "./given.ts";

export interface Result {
  /** Timed, unless it was given. */
  caption: Caption & Partial<TimedCaption>;
  /** What it was made with, which is behind the settings while a new one is under way. */
  options: CaptionOptions;
  selection: Selection;
  given?: Given;
}

interface SessionState {
  /** False while a held session has had no need of its model. */
  isOpen: boolean;
  isReady: boolean;
  /** A caption is under way. The result, if there is one, is of the same photo with earlier settings. */
  isBusy?: boolean;
  progress?: LoadProgress;
  /** Changes in the same update as `result`, so the two always belong together. */
  photo?: Photo;
  result?: Result;
  problem?: string;
  /** Why the settings cannot be met. */
  refusal?: string;
}

const BACKENDS: BackendName[] = ["webgpu", "cpu"];
const backend = BACKENDS.find((name) => name === new URLSearchParams(location.search).get("backend")?.toLowerCase());

function resultOf(caption: Caption, options: CaptionOptions, given?: Given): Result {
  const { shownBeam = 0, word } = useSettings.getState();
  const beam = shownBeam < caption.beams.length ? shownBeam : 0;
  const pinned = word !== undefined && word < caption.beams[beam].words.length ? word : undefined;
  return { caption, options, given, selection: createSelection({ beam, pinned }) };
}

const isSame = (a?: CaptionOptions, b?: CaptionOptions) => JSON.stringify(a) === JSON.stringify(b);

/** One model, which captions whatever photo the page holds as the settings say. Held, it downloads only at need. */
export function startSession(model: MenuModel, { held = false } = {}) {
  const store = createStore<SessionState>(() => ({ isOpen: false, isReady: false }));
  function report({ name, message }: Error) {
    if (name === "SteeringError") store.setState({ isBusy: false, refusal: message });
    else if (name !== "AbortError") store.setState({ isBusy: false, problem: message });
  }

  let opened: OpenModel | undefined;
  const closed = new AbortController();
  function open(): OpenModel {
    closed.signal.throwIfAborted();
    if (opened) return opened;
    opened = openModel(
      { site: SITE_MODELS, model: model.folder ?? model.name },
      { backend, onProgress: (progress) => store.setState({ progress }) },
    );
    store.setState({ isOpen: true, progress: undefined, problem: undefined });
    opened.ready.then(
      () => store.setState({ isReady: true }),
      (error) => {
        // Whatever needs the model next tries again: a new photo, the camera, or an album that is resumed.
        opened = undefined;
        report(error);
      },
    );
    return opened;
  }

  let underWay = new AbortController();
  let asked: CaptionOptions | undefined;

  function compute(photo: Photo, options: CaptionOptions) {
    store.setState({ isBusy: true, problem: undefined });
    open()
      .caption(photo.picture, { ...options, photoKey: photo.url, signal: underWay.signal })
      .then(
        (caption) => store.setState({ isBusy: false, refusal: undefined, result: resultOf(caption, options) }),
        report,
      );
  }

  function givenFor({ given }: Photo, options: CaptionOptions): Given | undefined {
    const fits = given?.model === model.name && !model.folder && isSame(options, captionOptions(given.settings ?? {}));
    return fits && (given.held || !store.getState().isReady) ? given : undefined;
  }

  function update() {
    const [{ photo }, options] = [usePhoto.getState(), captionOptions()];
    const isNewPhoto = photo !== store.getState().photo;
    if (!photo || (!isNewPhoto && isSame(options, asked))) return;
    underWay.abort();
    [underWay, asked] = [new AbortController(), options];
    const given = isNewPhoto ? givenFor(photo, options) : undefined;
    if (isNewPhoto) {
      const result = given && resultOf(given.caption, options, given);
      store.setState({ photo, result, isBusy: false, problem: undefined, refusal: undefined });
    }
    if (!given?.held) compute(photo, options);
  }

  if (!held) open();
  update();
  const subscriptions = [usePhoto.subscribe(update), useSettings.subscribe(update)];

  return {
    model,
    store,
    /** Resolves once the model can caption. */
    open: () => open().ready,
    /** Of any picture, with the user's steering, leaving the pane as it is. */
    caption: (picture: Photo["picture"], signal: AbortSignal, { entry = false } = {}) =>
      open().caption(picture, { ...steeringOptions(), entry, signal }),
    searchModel: (): SearchModel => open(),
    /** Replaces a held caption with the model's own. */
    recompute() {
      const { photo, isBusy } = store.getState();
      if (photo && !isBusy) compute(photo, captionOptions());
    },
    close() {
      for (const unsubscribe of subscriptions) unsubscribe();
      closed.abort();
      opened?.close();
    },
  };
}

export type Session = ReturnType<typeof startSession>;
