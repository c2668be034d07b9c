import "./figure.css";
import { type CSSProperties, useDeferredValue, useMemo } from "react";
import type { Caption, CaptionWord } from "../../captioner/caption.ts";
import type { Photo } from "../photo/store.ts";
import { useSettings } from "../settings/store.ts";
import { decimal } from "../ui/format.ts";
import { type Selection, useWordButtons } from "../words/selection.ts";
import { AttendedPhoto } from "./AttendedPhoto.tsx";
import { columnsFor, useMostColumns } from "./columns.ts";
import { feedbackNames } from "./describe.ts";
import { FeedbackSlice, GateSlice } from "./GateSlice.tsx";
import { GateTable } from "./GateTable.tsx";

interface Props extends Pick<Caption, "grid"> {
  photo: Photo;
  words: CaptionWord[];
  selection: Selection;
}

interface Fitted extends Props {
  columns: number;
}

function WordColumns({ photo, words, grid, selection, columns, showsFeedback }: Fitted & { showsFeedback: boolean }) {
  const buttonFor = useWordButtons(selection, words.length);
  const style = { "--columns": columns } as CSSProperties;
  return (
    <div className="word-columns" style={style} role="toolbar" aria-label="Word by word">
      {words.map(({ word, attention, gate, feedback }, position) => (
        <button
          // biome-ignore lint/suspicious/noArrayIndexKey: a word is known by its position
          key={position}
          type="button"
          aria-description={gate === undefined ? undefined : `Global gate ${decimal(gate)}`}
          {...buttonFor(position)}
        >
          {attention && (
            <span className="tile" data-testid="tile">
              <AttendedPhoto photo={photo} alt="" attention={attention} grid={grid} />
            </span>
          )}
          <span className="label" style={{ "--letters": word.length } as CSSProperties}>
            {word}
          </span>
          {gate !== undefined && (
            <GateSlice
              gate={gate}
              before={words[position - 1]?.gate}
              after={words[position + 1]?.gate}
              startsRow={position % columns === 0}
            />
          )}
          {showsFeedback && feedback && (
            <FeedbackSlice
              gate={feedback}
              before={words[position - 1]?.feedback}
              after={words[position + 1]?.feedback}
              startsRow={position % columns === 0}
            />
          )}
        </button>
      ))}
    </div>
  );
}

function Drawing(props: Fitted) {
  const [{ attention, gate, feedback = [] }] = props.words;
  const showsFeedback = useSettings((settings) => settings.showsFeedback === true && feedback.length > 0);
  if (!attention && gate === undefined) {
    return <p className="hint">This model has no attention and no gate, so there is nothing more to draw.</p>;
  }
  return (
    <>
      <header>
        <h3 className="subheading">Word by word</h3>
        {attention && <p className="key attention hint">White is where the model looked</p>}
        {gate !== undefined && <p className="key gate hint">Global gate: how much it leaned on the whole picture</p>}
      </header>
      <WordColumns {...props} showsFeedback={showsFeedback} />
      {showsFeedback && (
        <p className="feedback-key hint">
          Feedback gates, in the lower chart:
          {feedbackNames(feedback).map((name, series) => (
            <span key={name} className="key gate" data-series={series}>
              {name}
            </span>
          ))}
        </p>
      )}
      <GateTable words={props.words} grid={props.grid} showsFeedback={showsFeedback} />
    </>
  );
}

/** Fig. 5 of the paper, or as much of it as the model has. It is most of a result's work, so it follows the caption. */
export function Figure({ photo, words, grid, selection }: Props) {
  const { ref, most } = useMostColumns();
  const columns = most && columnsFor(words.length, most);
  const drawing = useMemo(
    () => columns && <Drawing {...{ photo, words, grid, selection, columns }} />,
    [photo, words, grid, selection, columns],
  );
  const drawn = useDeferredValue(drawing);
  return (
    <div ref={ref} className="figure" aria-busy={!drawn || drawn !== drawing}>
      {drawn}
    </div>
  );
}
