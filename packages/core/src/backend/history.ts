import type { ClaimRef } from "./job.js";

/** Something that happened and that no job's row remembers, such as the loss of a worker or a schedule's run. */
export interface HistoryRecord {
  /** Unique among all records. */
  name: string;
  topic: string;
  at: number;
  /** From then on it is left out of `list`, and `prune` deletes it. */
  removeAt: number;
  /** Opaque text. */
  body: string;
}

export interface NewLogLine {
  /** How many milliseconds ago it was logged. */
  age: number;
  attempt: number;
  workerId: string;
  message: string;
  /** JSON text. */
  fields?: string;
  /** How many lines before it were dropped. */
  skipped?: number;
}

export interface LogWrite {
  id: string;
  /** `null` if the claim has ended by completing the job in its handler's own transaction. */
  token: ClaimRef["token"] | null;
  lines: NewLogLine[];
}

export interface HistoryStore {
  /** Stores the record, unless there is one of its name. */
  add(record: HistoryRecord): Promise<void>;
  /** The latest `at` first. */
  list(topic: string, limit: number): Promise<HistoryRecord[]>;
  /** Says for each whether the token was the job's or `null`, and so whether it appended. It waits for no job's row. */
  appendLogs(writes: LogWrite[]): Promise<boolean[]>;
  /** `null` if the job has none, or is no longer stored. */
  readLog(id: string): Promise<string | null>;
}
