import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { VEIL_SIDE, veilOf } from "../figure/veil.ts";
import type { Photo } from "../photo/store.ts";
import type { View } from "../share/view.ts";
import { download } from "../ui/download.ts";
import { FigureDrawing } from "./FigureDrawing.tsx";
import { notesOn } from "./notes.ts";

/** Sharp on a slide or a dense screen. */
const PNG_SCALE = 2;

type Saved = View & { photo: Photo };

const dataAddressOf = (blob: Blob) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });

const contextOf = (width: number, height: number) =>
  new OffscreenCanvas(width, height).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;

async function veilPicture(attention: number[], grid: [number, number]): Promise<string> {
  const context = contextOf(VEIL_SIDE, VEIL_SIDE);
  context.putImageData(new ImageData(veilOf(attention, grid), VEIL_SIDE), 0, 0);
  return dataAddressOf(await context.canvas.convertToBlob());
}

async function svg(saved: Saved): Promise<Blob> {
  const { beam, grid, photo } = saved;
  const drawing = {
    beam,
    notes: notesOn(saved, photo.credit),
    aspectRatio: photo.aspectRatio,
    photo: await dataAddressOf(await (await fetch(photo.url)).blob()),
    veils: await Promise.all(beam.words.map(({ attention }) => attention && grid && veilPicture(attention, grid))),
  };
  const holder = document.createElement("div");
  const root = createRoot(holder);
  flushSync(() => root.render(<FigureDrawing {...drawing} />));
  const markup = new XMLSerializer().serializeToString(holder.children[0]);
  root.unmount();
  return new Blob([markup], { type: "image/svg+xml" });
}

async function png(saved: Saved): Promise<Blob> {
  const image = new Image();
  image.src = await dataAddressOf(await svg(saved));
  await image.decode();
  const context = contextOf(PNG_SCALE * image.width, PNG_SCALE * image.height);
  context.drawImage(image, 0, 0, context.canvas.width, context.canvas.height);
  return context.canvas.convertToBlob();
}

async function json({ photo, model, origin, settings, unsure, grid, beam }: Saved): Promise<Blob> {
  const head = { format: "trigate-figure", version: 1, file_name: photo.name, model, origin, settings };
  const numbers = { ...head, ...(unsure && { unsure: true }), grid, ...beam };
  return new Blob([`${JSON.stringify(numbers)}\n`], { type: "application/json" });
}

const WRITERS = { png, svg, json };
export type Format = keyof typeof WRITERS;

export async function save(format: Format, saved: Saved): Promise<void> {
  const stem = saved.photo.name.replace(/\.\w+$/, "");
  download(await WRITERS[format](saved), `${stem}-trigate.${format}`);
}
