import type { ReactNode } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";

interface Shelf {
  /** The open album. Its code is loaded only once there is one. */
  album?: { view: ReactNode; close(): void };
  /** False while one photo is explored. */
  isShown: boolean;
  isOpening: boolean;
  /** Of the open album, or else of the one that this browser remembers. */
  title?: string;
}

export const useShelf = create<Shelf>()(
  persist((): Shelf => ({ isShown: false, isOpening: false }), {
    name: "trigate-album",
    version: 1,
    partialize: ({ title }) => ({ title }),
  }),
);

export function closeAlbum(): void {
  useShelf.getState().album?.close();
  useShelf.setState({ album: undefined, isShown: false });
}

export function forgetAlbum(): void {
  closeAlbum();
  useShelf.setState({ title: undefined });
}
