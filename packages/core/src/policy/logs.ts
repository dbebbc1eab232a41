import type { NewLogLine } from "../backend/history.js";

export type StoredLogLine = Omit<NewLogLine, "age"> & { at: number };
type Line = Pick<NewLogLine, "message" | "fields" | "skipped">;

const mostLines = 500;
const mostBytes = 2 ** 16;
/** The first lines say what the job set out to do, so those after them make room. */
const firstLinesKept = 10;

/** Roughly what the rest of a line takes. */
const overhead = 100;
const bytesOf = ({ message, fields = "" }: Line) => overhead + Buffer.byteLength(message) + Buffer.byteLength(fields);

/** The first and the latest lines, within the limits. The line after a gap counts those that were dropped. */
export function bounded<T extends Line>(lines: T[]): T[] {
  let [first, from, bytes] = [0, lines.length, 0];
  const fits = (line: T, most: number) => bytes + bytesOf(line) <= most && first + lines.length - from < mostLines;
  while (first < Math.min(firstLinesKept, from) && fits(lines[first] as T, mostBytes / 4))
    bytes += bytesOf(lines[first++] as T);
  while (from > first && fits(lines[from - 1] as T, mostBytes)) bytes += bytesOf(lines[--from] as T);
  if (from === first) return lines;
  const skipped = lines.slice(first, from + 1).reduce((sum, line) => sum + 1 + (line.skipped ?? 0), -1);
  return [...lines.slice(0, first), { ...(lines[from] as T), skipped }, ...lines.slice(from + 1)];
}

export const linesOfLog = (log: string | null): StoredLogLine[] => (log ? JSON.parse(log) : []);

/** The text to store for a job's log. */
export const appendedLog = (log: string | null, lines: NewLogLine[], now: number) =>
  JSON.stringify(bounded([...linesOfLog(log), ...lines.map(({ age, ...line }) => ({ ...line, at: now - age }))]));

/**
 * When to look whether a log's job is still stored. Completing a job would be slower for all if it deleted the log
 * itself. Most jobs are gone within a minute, and the others are looked for less and less often.
 */
export const nextLogCheck = (writtenAt: number, now: number) =>
  now + Math.min(86_400_000, Math.max(60_000, now - writtenAt));
