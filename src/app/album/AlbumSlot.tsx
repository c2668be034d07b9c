import "./slot.css";
import { lazy, Suspense, useEffect, useState } from "react";
import { usePhoto } from "../photo/store.ts";
import { FileButton } from "../ui/FileButton.tsx";
import { Icon } from "../ui/Icon.tsx";
import { useShelf } from "./shelf.ts";
import { resumeAlbum, showAlbum } from "./show.ts";

const EraseDialog = lazy(async () => ({ default: (await import("./dialogs/EraseDialog.tsx")).EraseDialog }));

/** A folder from the browser's own picker can be written to. A page in another site's frame may not use that one. */
export function FolderButton() {
  const label = (
    <>
      <Icon name="folder" />
      Folder
    </>
  );
  return "showDirectoryPicker" in window && self === top ? (
    <button
      type="button"
      className="button"
      onClick={() => showAlbum(window.showDirectoryPicker().then((handle) => ({ kind: "handle", handle })))}
    >
      {label}
    </button>
  ) : (
    <FileButton className="button" picks="folder" onPicked={(files) => showAlbum({ kind: "loose", files })}>
      {label}
    </FileButton>
  );
}

/** The album, or the way back to it. */
export function AlbumSlot() {
  const { album, isShown, isOpening, title } = useShelf();
  const [isErasing, setErasing] = useState(false);
  useEffect(
    () => usePhoto.subscribe(({ photo }, before) => photo !== before.photo && useShelf.setState({ isShown: false })),
    [],
  );
  return (
    <>
      {isOpening && (
        <label className="activity hint">
          Opening the album…
          <progress />
        </label>
      )}
      {isShown && album?.view}
      {!isShown && !isOpening && title !== undefined && (
        <div className="album-shelf">
          <button
            id="back-to-album"
            type="button"
            className="button quiet"
            onClick={album ? () => useShelf.setState({ isShown: true }) : resumeAlbum}
          >
            <Icon name={album ? "back" : "folder"} />
            <span>
              {album ? "Back to" : "Continue"} the album “{title}”
            </span>
          </button>
          {!album && (
            <button type="button" className="button quiet" aria-haspopup="dialog" onClick={() => setErasing(true)}>
              Erase…
            </button>
          )}
        </div>
      )}
      <Suspense>{isErasing && <EraseDialog onClosed={() => setErasing(false)} />}</Suspense>
    </>
  );
}
