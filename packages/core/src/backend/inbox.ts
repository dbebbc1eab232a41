import type { NewJob } from "./job.js";

/** What a producer inserts. `payload` and `options` are meant to be JSON text, but may be any text. */
export interface NewInboxRow {
  name: string;
  payload?: string | null;
  options?: string | null;
}

export interface InboxText {
  /** Only its first `inboxExcerpt` characters, if it has more bytes than the limit. */
  text: string;
  /** The size of the whole, in UTF-8. */
  bytes: number;
}

export interface InboxRow {
  /** Decimal digits. Ids rise in the order of insertion. */
  id: string;
  name: string;
  payload: InboxText | null;
  options: InboxText | null;
}

/** The most bytes of each column to read whole. */
export interface InboxLimits {
  payload: number;
  options: number;
}

export interface InboxRequest {
  names: string[];
  /** Ids to pass over. */
  except: string[];
  limit: number;
  /** Takes no further row once the texts taken have this many bytes. */
  maxBytes: number;
  limits: InboxLimits;
}

/** A row and the job that it is to become. With a `problem`, that job has failed before it began. */
export interface InboxEntry {
  row: InboxRow;
  job: NewJob;
  problem?: string;
  /** It was the job's definition that refused the row, so a worker with newer code may accept it. */
  misfit?: boolean;
}

/**
 * - `moved`: none of the rows is left.
 * - `busy`: another move is under way, or a row is no longer as it was read. Nothing was written.
 * - `held`: an application's transaction has locked one of the rows or of their keys. Nothing was written.
 */
export type InboxMove = "moved" | "busy" | "held";

/** What a worker's heartbeat says while its inbox rows are not all moved. */
export interface InboxStall {
  /** Its oldest row. There is none if the worker's looks at the inbox fail. */
  row?: { id: string; name: string };
  /** In milliseconds. */
  waited: number;
  error?: string;
}

/** Rows that any program may insert, and that workers turn into jobs. */
export interface InboxStore {
  /** Stands for a producer's `insert`, in one commit. With `tx`, it writes in the caller's transaction. */
  add(rows: NewInboxRow[], tx?: unknown): Promise<void>;
  /**
   * The first committed rows of these names, in id order. It may give fewer than `limit`, but one if there is any, and
   * never skips a row that was committed before one that it gives. It takes no lock, and reads no row of another name.
   */
  read(request: InboxRequest): Promise<InboxRow[]>;
  /** Deletes the rows and creates their jobs in order, in one commit. It waits for no lock, and is safe to repeat. */
  move(entries: InboxEntry[], limits: InboxLimits): Promise<InboxMove>;
  /** The first `limit` names that have rows, in byte order. Each count stops at `max`. */
  count(limit: number, max: number): Promise<{ name: string; count: number }[]>;
}
