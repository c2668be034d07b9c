import { useEffect } from "react";
import { useStore } from "zustand";
import { megabytes } from "../ui/format.ts";
import type { Session } from "./session.ts";

/** Messages mark a command with backticks. */
const withCommands = (message: string) =>
  message.split("`").map((part, position) => (position % 2 === 1 ? <code key={part}>{part}</code> : part));

const Activity = ({ label, share }: { label: string; share?: number }) => (
  <label className="activity hint">
    {label}
    <progress value={share} />
  </label>
);

/** What the model is doing while there is no caption to show. */
export function Status({ session, onRetry }: { session: Session; onRetry(): void }) {
  const { isOpen, isReady, progress, photo, problem } = useStore(session.store);
  useEffect(() => {
    if (!problem) return;
    addEventListener("online", onRetry);
    return () => removeEventListener("online", onRetry);
  }, [problem, onRetry]);
  if (problem) {
    return (
      <div className="warning">
        <p role="alert">{withCommands(problem)}</p>
        <button type="button" className="button quiet" onClick={onRetry}>
          Try again
        </button>
      </div>
    );
  }
  if (!isOpen) return <p className="hint">The model downloads when it is first needed.</p>;
  if (isReady) return photo ? <Activity label="Looking at the photo…" /> : <p className="ready hint">Ready</p>;
  if (!progress) return <Activity label="Loading the model…" share={0} />;
  const { loadedBytes, totalBytes } = progress;
  if (loadedBytes >= totalBytes) return <Activity label="Starting the model…" />;
  const label = `Loading the model: ${megabytes(loadedBytes)} of ${megabytes(totalBytes)}`;
  return <Activity label={label} share={loadedBytes / totalBytes} />;
}
