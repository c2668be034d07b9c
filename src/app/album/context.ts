import pLimit from "p-limit";
import { createContext, useContext } from "react";
import { useStore } from "zustand";
import { useShallow } from "zustand/react/shallow";
import { createEditor } from "./editing.ts";
import { createQueue } from "./queue.ts";
import { createFinder } from "./search/finder.ts";
import { forgetAlbum } from "./shelf.ts";
import { type News, tabs } from "./storage.ts";
import { type About, type AlbumState, createAlbum } from "./store.ts";

export function assemble(about: About) {
  const core = createAlbum(about);
  const inTurn = pLimit(1);
  function hear({ data }: MessageEvent<News>): void {
    if ("isErased" in data) forgetAlbum();
    else if (!("written" in data)) core.learn(data);
    else if (core.itemOf(data.written.name).hash === data.written.hash) {
      void inTurn(() => core.survey([data.written.name]));
    }
  }
  tabs.addEventListener("message", hear, { signal: about.signal });
  const album = { ...core, finder: createFinder(core) };
  const editor = createEditor(album);
  return { ...album, queue: createQueue(album, editor.inTurn), editor };
}

export type OpenAlbum = ReturnType<typeof assemble>;

export const AlbumContext = createContext<OpenAlbum | undefined>(undefined);
export const useAlbum = () => useContext(AlbumContext) as OpenAlbum;

export const useAlbumState = <Part>(select: (state: AlbumState) => Part) =>
  useStore(useAlbum().store, useShallow(select));

export function useItem(name: string) {
  const { itemOf } = useAlbum();
  return useAlbumState(() => itemOf(name));
}
