import { type CSSProperties, lazy, Suspense, useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { Figure } from "../figure/Figure.tsx";
import type { Photo } from "../photo/store.ts";
import { InForce } from "../settings/InForce.tsx";
import { changeSettings, useSettings } from "../settings/store.ts";
import { ShareBar } from "../share/ShareBar.tsx";
import { Icon } from "../ui/Icon.tsx";
import type { Selection } from "../words/selection.ts";
import { Answer, Timing } from "./Answer.tsx";
import type { Given } from "./given.ts";
import { PhotoView } from "./PhotoView.tsx";
import { Status } from "./Status.tsx";
import type { Result, Session } from "./session.ts";

const Explorer = lazy(() =>
  import("../explore/Explorer.tsx").catch(() => ({
    default: () => (
      <p className="explorer hint" role="alert">
        These tools could not be downloaded. Check the connection and reload the page.
      </p>
    ),
  })),
);

/** Keeps the settings up with what is selected. */
function useSelectionInSettings(selection?: Selection) {
  useEffect(() => {
    if (!selection) return;
    const note = () => {
      const { beam, pinned } = selection.getState();
      changeSettings({ shownBeam: beam || undefined, word: pinned });
    };
    note();
    return selection.subscribe((now, before) => (now.beam !== before.beam || now.pinned !== before.pinned) && note());
  }, [selection]);
}

const GivenLabel = ({ given, onCompute }: { given: Given; onCompute?(): void }) => (
  <div className="warning calm given" data-testid="given">
    <p>{given.label}</p>
    {onCompute && (
      <button type="button" className="button" onClick={onCompute}>
        {given.action ?? "Compute it here"}
      </button>
    )}
  </div>
);

function ResultFigure({ photo, result: { caption, selection } }: { photo: Photo; result: Result }) {
  const { words } = useStore(selection, ({ beam }) => caption.beams[beam]);
  // The key keeps one photo's figure from lingering under the next.
  return <Figure key={photo.url} photo={photo} words={words} grid={caption.grid} selection={selection} />;
}

interface Props {
  session: Session;
  photo: Photo;
  /** The first pane has the tools, which act on every pane. */
  isFirst: boolean;
  onRetry(): void;
}

export function PaneBody({ session, photo, isFirst, onRetry }: Props) {
  const { result, refusal, problem, isBusy, isReady } = useStore(session.store);
  const isExploring = useSettings(({ panel }) => isFirst && panel !== undefined);
  const [layer, setLayer] = useState<HTMLElement | null>(null);
  const toggle = useRef<HTMLButtonElement>(null);
  const keepFocus = () => toggle.current?.focus({ preventScroll: true });
  useSelectionInSettings(isFirst ? result?.selection : undefined);
  const showsStatus = problem || (isBusy && !(result && isReady));
  function recompute() {
    keepFocus();
    session.recompute();
  }

  return (
    <div className="pane-body" style={{ "--aspect-ratio": photo.aspectRatio } as CSSProperties}>
      <PhotoView photo={photo} result={result} layerRef={isFirst ? setLayer : undefined} />
      <div className={result ? "reading" : "reading waiting"} data-busy={isBusy && isReady}>
        {result?.given && (
          <GivenLabel given={result.given} onCompute={result.given.held && !isBusy ? recompute : undefined} />
        )}
        {result && <Answer result={result} />}
        {showsStatus && <Status session={session} onRetry={onRetry} />}
        <div className="reading-foot">
          {result && <Timing caption={result.caption} />}
          {isFirst && (
            <button
              ref={toggle}
              type="button"
              className="button quiet"
              aria-expanded={isExploring}
              onClick={() => changeSettings({ panel: isExploring ? undefined : "steer" })}
            >
              Explore
              <Icon name="chevron" />
            </button>
          )}
        </div>
      </div>
      {isExploring && (
        <Suspense>
          <Explorer photo={photo} result={result} layer={layer} />
        </Suspense>
      )}
      {refusal && (
        <div className="warning refusal">
          <p role="alert">
            {refusal} {result && "The caption above is from before this change."}
          </p>
        </div>
      )}
      {isFirst && <InForce onRemoved={keepFocus} />}
      {result && <ResultFigure photo={photo} result={result} />}
      {result && <ShareBar model={session.model} photo={photo} result={result} />}
    </div>
  );
}
