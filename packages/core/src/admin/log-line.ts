import type { StoredLogLine } from "../policy/logs.js";

export interface LogLine {
  at: Date;
  attempt: number;
  workerId: string;
  message: string;
  fields: Record<string, unknown> | undefined;
  /** How many lines before this one were dropped, to keep the log within its limits. */
  skipped: number;
}

export const logLine = ({ at, attempt, workerId, message, fields, skipped = 0 }: StoredLogLine): LogLine => ({
  at: new Date(at),
  attempt,
  workerId,
  message,
  fields: fields === undefined ? undefined : JSON.parse(fields),
  skipped,
});
