import type { Claim } from "../../backend/job.js";
import type { JobSummary } from "../../job/context.js";
import type { Task } from "../../job/task.js";

export const summaryOf = ({ id, name, queue, attempts }: Omit<Claim, "token">): JobSummary => ({
  id,
  name,
  queue,
  attempt: attempts + 1,
});

/** What came of one job in an execution. */
export interface Report {
  payload?: unknown;
  result?: unknown;
  error?: unknown;
}

/** What there is to announce once a job's verdict is stored. */
export class Ending {
  readonly payload: unknown;
  readonly result: unknown;
  error: unknown;

  constructor(
    readonly task: Task,
    report: Report,
    readonly duration: number,
    keepsResult: boolean,
  ) {
    this.payload = report.payload;
    // A result that is not kept has no size limit, and thousands of endings can be waiting.
    this.result = keepsResult ? report.result : undefined;
    this.error = report.error;
  }
}
