import "./sources.css";
import { useState } from "react";
import { FolderButton } from "../album/AlbumSlot.tsx";
import { Camera } from "../camera/Camera.tsx";
import { FileButton } from "../ui/FileButton.tsx";
import { Icon } from "../ui/Icon.tsx";
import { openFiles } from "./open-files.ts";
import { Samples } from "./Samples.tsx";

/** The ways to give a photo: a drop zone at first, and a toolbar once there is one. */
export function Sources() {
  const [isCameraOn, setCameraOn] = useState(false);
  return (
    <section className="sources" aria-label="Photo">
      <div className="own-photo">
        <FileButton className="button primary" picks="photo" onPicked={openFiles}>
          <Icon name="photo" />
          Choose a photo
        </FileButton>
        <FolderButton />
        <button type="button" className="button" onClick={() => setCameraOn(true)}>
          <Icon name="camera" />
          Camera
        </button>
        <p className="hint">or drop or paste them anywhere</p>
      </div>
      <Samples />
      {isCameraOn && <Camera onClosed={() => setCameraOn(false)} />}
    </section>
  );
}
