import type { JobIdentity, JobSettings } from "../backend/job.js";
import { reservedPrefix } from "./defaults.js";

/** Where a job is in its pipeline. */
export interface Cursor {
  pipeline: string;
  shape: string;
  node: number;
  /** Its branch in each enclosing expand and divide. */
  path: number[];
  /** The fan-in whose results it reads. */
  gather?: { topic: string; width: number };
  /** The stored chunk of elements that it turns into branches. */
  spread?: { topic: string; chunk: number; chunks: number; offset: number };
  /** Its keys could not be computed, so it only stands in for the step: it fails, or enqueues the step with its keys. */
  unkeyed?: true;
  /** Its definition says to wait if no worker has that shape. */
  waits?: true;
}

/** What a worker lists among its names, to show that it has this very definition. */
export const shapeName = (pipeline: string, shape: string) => `${reservedPrefix}${pipeline}@${shape}`;

export const cursorOf = ({ cursor }: JobSettings): Cursor | undefined => (cursor ? JSON.parse(cursor) : undefined);

/** The `shapeName` of the definition that a pipeline's step needs. */
export function shapeOf(settings: JobSettings): string | undefined {
  const cursor = cursorOf(settings);
  return cursor && shapeName(cursor.pipeline, cursor.shape);
}

/** The name that a worker lists if it has the job's handler. */
export const handlerName = ({ name, route, settings }: Pick<JobIdentity, "name" | "route" | "settings">) =>
  shapeOf(settings) ?? route ?? name;
