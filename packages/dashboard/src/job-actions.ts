import type { JobInfo, JobState } from "@strandwork/core";

interface Description {
  label: string;
  done: string;
  states: JobState[];
  /** Given for an action that always asks first. */
  warning?: string;
  /** A pipeline's step is retried and removed only with its pipeline. */
  skipsSteps?: true;
}

const waiting: JobState[] = ["scheduled", "blocked", "ready"];

const actions = {
  retry: { label: "Retry", done: "Retried", states: ["failed", "cancelled"], skipsSteps: true },
  runNow: { label: "Run now", done: "Brought forward", states: ["scheduled"] },
  hold: { label: "Hold", done: "Held", states: waiting },
  unhold: { label: "Unhold", done: "Unheld", states: ["held"] },
  cancel: {
    label: "Cancel",
    done: "Cancelled",
    states: [...waiting, "running", "held"],
    warning: "A running job is told to abort, and a waiting one will not run. One that has steps is first undone.",
  },
  destroy: {
    label: "Destroy",
    done: "Destroyed",
    states: [...waiting, "held", "completed", "failed", "cancelled"],
    warning: "This cannot be undone.",
    skipsSteps: true,
  },
} satisfies Record<string, Description>;

export type JobAction = Description & { name: keyof typeof actions };

export const jobActions = Object.entries(actions).map(
  ([name, action]: [string, Description]): JobAction => ({
    ...action,
    name: name as keyof typeof actions,
  }),
);

/** Such a retry only runs the undo, so it applies even to a pipeline's step. */
export const isUndoRetry = ({ name }: JobAction, { undo }: Pick<JobInfo, "undo">) =>
  name === "retry" && undo === "unfinished";
