import type { Job, JobNote, JobSettings } from "../backend/job.js";
import { unplaced } from "./lines.js";

const notesKept = 20;

export const withNote = (settings: JobSettings, note: JobNote): JobSettings => ({
  ...settings,
  notes: [...(settings.notes ?? []), note].slice(-notesKept),
});

/** The settings of a claimed job, with a note of how this run has ended. */
export const withRunNote = (job: Job, kind: JobNote["kind"], at: number, detail?: string) =>
  withNote(unplaced(job).settings, {
    kind,
    at,
    attempt: job.attempts + 1,
    workerId: job.owner as string,
    ...(detail && { detail: detail.slice(0, 300).toWellFormed() }),
  });
