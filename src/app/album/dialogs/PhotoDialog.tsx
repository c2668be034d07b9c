import "./dialogs.css";
import { baseOf } from "../../../album/names.ts";
import { AttendedPhoto } from "../../figure/AttendedPhoto.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { useAlbum, useAlbumState, useItem } from "../context.ts";
import { problemOf, whereIs } from "../grid/Card.tsx";
import { useThumbnail } from "../grid/useThumbnail.ts";
import { RankSentences } from "../search/RankSentences.tsx";
import { useCanSearch } from "../search/Search.tsx";
import type { Item } from "../store.ts";

/** Each text once, with every place where it is. */
function captionsOf(
  { edit, photo, draft }: Item,
  ofCopies: { text: string; name: string }[],
): [text: string, places: string[]][] {
  const all = [
    { text: edit?.text, place: "your edit" },
    ...ofCopies
      .filter(({ text }) => text !== edit?.text)
      .map(({ text, name }) => ({ text, place: `your edit of ${name || "a copy"}` })),
    ...(photo?.captions ?? []).map((caption) => ({ text: caption.text, place: whereIs(caption) })),
    { text: draft?.text, place: `${draft?.unsure ? "an unsure" : "a"} draft by the model ${draft?.model}` },
  ];
  const texts = [...new Set(all.flatMap(({ text }) => text || []))];
  return texts.map((text) => [text, [...new Set(all.filter((one) => one.text === text).map(({ place }) => place))]]);
}

/** Every caption that the current photo has. */
export function PhotoDialog({ onClosed }: { onClosed(): void }) {
  const { editor, edits, queue, source, finder } = useAlbum();
  const name = useAlbumState(({ current }) => current);
  const item = useItem(name);
  const thumbnail = useThumbnail(name, item.hash);
  const canSearch = useCanSearch();
  const problem = problemOf(item);
  const use = (text: string) => editor.change(`the edit of ${baseOf(name)}`, [{ name, text }]);
  return (
    <Dialog title={baseOf(name)} onClosed={onClosed}>
      {(close) => (
        <div className="album-form album-photo">
          {thumbnail && <AttendedPhoto photo={thumbnail} alt={item.text} />}
          {problem && <p className="problem">{problem}</p>}
          <ul className="candidates" aria-label="Captions">
            {captionsOf(item, edits.allOf(item.hash)).map(([text, places]) => (
              <li key={text}>
                <p>
                  <bdi>{text}</bdi>
                  <span className="hint">{places.join(", ")}</span>
                </p>
                <button
                  type="button"
                  className="button"
                  aria-disabled={text === item.text}
                  onClick={() => text !== item.text && use(text)}
                >
                  {text === item.text ? "In use" : "Use"}
                  <span className="for-readers">: {text}</span>
                </button>
              </li>
            ))}
          </ul>
          <div className="actions">
            {finder.has(item.hash) && (
              <button
                type="button"
                className="button"
                onClick={() => {
                  close();
                  finder.showSimilar(name);
                }}
              >
                More like this
              </button>
            )}
            {source.kind !== "remembered" && (
              <button type="button" className="button" onClick={() => queue.redo([name])}>
                {item.failure ? "Try again" : "Draft again"}
              </button>
            )}
          </div>
          {canSearch && item.hash && <RankSentences name={name} onChosen={use} />}
        </div>
      )}
    </Dialog>
  );
}
