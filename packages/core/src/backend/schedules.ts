import type { HistoryRecord } from "./history.js";
import type { EnqueueResult, NewJob } from "./job.js";

export interface Schedule {
  name: string;
  /** Opaque text. */
  spec: string;
  /** `null` while it is paused. */
  nextAt: number | null;
  lastAt: number | null;
  lastJobId: string | null;
  /** How many of its jobs have piled up with no worker to take them, as of its latest slot. */
  unserved: number;
  /** Different after every write. */
  revision: string;
}

export interface ScheduleStore {
  /**
   * In name order. With `dueBy`, only those whose `nextAt` is no later, and with `after`, only later names.
   * `limit` keeps the first so many. With both `dueBy` and `limit`, the order is that of `nextAt` instead.
   */
  list(filter: { name?: string; dueBy?: number; after?: string; limit?: number }): Promise<Schedule[]>;
  /** Writes it with its jobs and `runs`, if its stored revision is `expected` (`null`: there is none). */
  save(
    schedule: Schedule,
    expected: string | null,
    jobs: NewJob[],
    runs?: (results: EnqueueResult[]) => HistoryRecord[],
  ): Promise<boolean>;
  /** Also deletes the records of its runs. */
  remove(name: string): Promise<boolean>;
}
