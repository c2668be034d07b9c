import { type CSSProperties, type ReactNode, useLayoutEffect, useMemo, useRef } from "react";
import type { Caption } from "../../captioner/caption.ts";
import type { Photo } from "../photo/store.ts";
import { VEIL_SIDE, veilOf } from "./veil.ts";

export function Veil({ attention, grid }: { attention: number[]; grid: [number, number] }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  // While rendering, which can pause between tiles.
  const veil = useMemo(() => new ImageData(veilOf(attention, grid), VEIL_SIDE), [attention, grid]);
  useLayoutEffect(() => {
    // A software canvas: twenty accelerated ones take far longer to set up than to fill.
    const context = canvas.current?.getContext("2d", { willReadFrequently: true });
    context?.putImageData(veil, 0, 0);
  }, [veil]);
  return <canvas ref={canvas} width={VEIL_SIDE} height={VEIL_SIDE} />;
}

interface Props extends Pick<Caption, "grid"> {
  photo: Pick<Photo, "url" | "aspectRatio">;
  alt: string;
  attention?: number[];
  /** Further layers. */
  children?: ReactNode;
}

/** The photo in its true shape, as large as `--tallest` and its container allow. */
export const AttendedPhoto = ({ photo, alt, attention, grid, children }: Props) => (
  <span className="attended-photo" style={{ "--aspect-ratio": photo.aspectRatio } as CSSProperties}>
    <img src={photo.url} alt={alt} draggable={false} />
    {attention && grid && <Veil attention={attention} grid={grid} />}
    {children}
  </span>
);
