import { throttle } from "es-toolkit";
import pLimit from "p-limit";
import { useEffect, useState } from "react";
import { useAlbum } from "../context.ts";
import { load } from "../storage.ts";

/** Decoding waits here, where a card that has scrolled away can still give up its turn. */
const inTurn = pLimit(2);

/** To repaint the grid costs about as much as to make a thumbnail, so new ones appear together, this often. */
const SHOWING_MILLISECONDS = 200;
const unshown: (() => void)[] = [];
const showSoon = throttle(
  () => {
    for (const show of unshown.splice(0)) show();
  },
  SHOWING_MILLISECONDS,
  { edges: ["trailing"] },
);

function nextShowing(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  unshown.push(resolve);
  showSoon();
  if (inTurn.activeCount + inTurn.pendingCount === 0) showSoon.flush();
  return promise;
}

/** The stored thumbnail, or a new one. Nothing while it is on its way, or if the photo cannot be decoded. */
export function useThumbnail(name: string, hash?: string) {
  const { call } = useAlbum();
  const [shown, setShown] = useState<{ url: string; aspectRatio: number }>();
  useEffect(() => {
    if (!hash) return;
    let isWanted = true;
    let url = "";
    const make = () => inTurn(() => (isWanted ? call((remote) => remote.thumbnail(name)) : undefined));
    load("thumbnails", [hash])
      .then(async ([stored]) => {
        const thumbnail = stored ?? (await make().finally(nextShowing));
        if (!thumbnail || !isWanted) return;
        url = URL.createObjectURL(thumbnail.image);
        setShown({ url, aspectRatio: thumbnail.aspectRatio });
      })
      // The queue meets the same fault, and reports it.
      .catch(() => {});
    return () => {
      isWanted = false;
      URL.revokeObjectURL(url);
    };
  }, [call, name, hash]);
  return shown;
}
