import { useEffect, useState } from "react";
import type { Session } from "../pane/session.ts";
import { createSelection, type Selection } from "../words/selection.ts";
import { type LiveReading, liveReadings } from "./live.ts";

export interface Live {
  reading?: LiveReading & { selection: Selection };
  /** Lasts only until a frame gets a caption, whereas a problem ends the captions. */
  refusal?: string;
  problem?: string;
}

/** Captions the video, if there is one, with the session's model. */
export function useLiveReading(video: HTMLVideoElement | null, session?: Session): Live {
  const [live, setLive] = useState<Live>({});
  useEffect(() => {
    if (!video || !session) return;
    const ended = new AbortController();
    const { signal } = ended;
    async function watch(video: HTMLVideoElement, session: Session) {
      // A frame taken before the model is there would be stale by then.
      const [{ framesOf }] = await Promise.all([import("./frames.ts"), session.open()]);
      for await (const next of liveReadings(framesOf(video, signal), (picture) => session.caption(picture, signal))) {
        setLive(({ reading }) => {
          if ("refusal" in next) return next;
          const selection = reading?.beam.text === next.beam.text ? reading.selection : createSelection();
          return { reading: { ...next, selection } };
        });
      }
    }
    watch(video, session).catch(({ message }: Error) => signal.aborted || setLive({ problem: message }));
    return () => {
      ended.abort();
      setLive({});
    };
  }, [video, session]);
  return live;
}
