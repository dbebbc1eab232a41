/** Attempts that ended in one minute. `at` is the minute's start. */
export interface Activity {
  at: number;
  completed: number;
  failed: number;
}

export const activityKept = 25 * 3_600_000;

/** The counters behind the charts. `prune` deletes minutes more than `activityKept` old. */
export interface ActivityStore {
  /** Adds to the current minute. */
  record(counts: Omit<Activity, "at">): Promise<void>;
  /** The minutes whose `at` is `since` or later, oldest first. */
  list(since: number): Promise<Activity[]>;
}
