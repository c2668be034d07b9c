import type { Reporter } from "../reporter.ts";
import { DataError, type Dataset, readDataset } from "./dataset.ts";

const MAX_PROBLEMS_SHOWN = 20;

export async function readAndReport(location: string, reporter: Reporter): Promise<Dataset> {
  const dataset = await readDataset(location);
  const { problems } = dataset;
  for (const problem of problems.slice(0, MAX_PROBLEMS_SHOWN)) reporter.note(problem);
  if (problems.length > MAX_PROBLEMS_SHOWN) reporter.note(`…and ${problems.length - MAX_PROBLEMS_SHOWN} more.`);
  return dataset;
}

export function requirePhotos<Photo>(photos: Photo[], location: string, split: string, advice = ""): Photo[] {
  if (photos.length > 0) return photos;
  throw new DataError(`${location} has no readable, captioned photo in its ${split} split.${advice}`);
}
