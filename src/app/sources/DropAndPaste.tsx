import { useEffect, useState } from "react";
import { showDroppedFolders } from "../album/show.ts";
import { Icon } from "../ui/Icon.tsx";
import { notify } from "../ui/Notice.tsx";
import { openFiles } from "./open-files.ts";

const isTextForAField = ({ target }: Event, data: DataTransfer | null) =>
  target instanceof Element && target.matches(":read-write") && !data?.files.length;

/** A picture dragged from another tab often comes as its address alone, or as the markup that shows it. */
const isAddress = (data: DataTransfer) =>
  data.types.includes("text/uri-list") ||
  /<img\b/i.test(data.getData("text/html")) ||
  /^(https?|data|blob):\S+$/.test(data.getData("text/plain").trim());

function receive(data: DataTransfer | null): void {
  if (data && showDroppedFolders(data)) return;
  if (data?.files.length) openFiles(Array.from(data.files));
  else if (data && isAddress(data)) {
    notify(
      "That is only an address, and this page fetches nothing from other sites. Right-click the picture, choose “Copy image” and paste it here, or save it first.",
    );
  }
}

/** The whole window takes a dropped or pasted photo. */
export function DropAndPaste() {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = <Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => void) =>
      window.addEventListener(type, listener, { signal: listening.signal });

    // Each element that the pointer crosses sends an enter and a leave.
    let depth = 0;
    on("dragenter", ({ dataTransfer }) => {
      depth++;
      setOver(dataTransfer?.types.includes("Files") ?? false);
    });
    on("dragleave", () => {
      depth = Math.max(depth - 1, 0);
      if (depth === 0) setOver(false);
    });
    on("dragover", (event) => event.preventDefault());
    on("drop", (event) => {
      depth = 0;
      setOver(false);
      if (isTextForAField(event, event.dataTransfer)) return;
      event.preventDefault();
      receive(event.dataTransfer);
    });
    on("paste", (event) => {
      if (!isTextForAField(event, event.clipboardData)) receive(event.clipboardData);
    });
    return () => listening.abort();
  }, []);

  if (!isOver) return null;
  return (
    <div className="drop-veil" aria-hidden="true">
      <Icon name="photo" />
      Drop it anywhere
    </div>
  );
}
