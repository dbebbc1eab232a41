import type { JobState } from "@strandwork/core";

interface JobAction {
  label: string;
  done: string;
  states: JobState[];
  /** Given for an action that always asks first. */
  warning?: string;
}

const waiting: JobState[] = ["scheduled", "blocked", "ready"];

const actions = {
  retry: { label: "Retry", done: "Retried", states: ["failed", "cancelled"] },
  runNow: { label: "Run now", done: "Brought forward", states: ["scheduled"] },
  hold: { label: "Hold", done: "Held", states: waiting },
  unhold: { label: "Unhold", done: "Unheld", states: ["held"] },
  cancel: {
    label: "Cancel",
    done: "Cancelled",
    states: [...waiting, "running", "held"],
    warning: "A running job is told to abort, and a waiting one will not run.",
  },
  destroy: {
    label: "Destroy",
    done: "Destroyed",
    states: [...waiting, "held", "completed", "failed", "cancelled"],
    warning: "This cannot be undone.",
  },
} satisfies Record<string, JobAction>;

export const jobActions = Object.entries(actions).map(([name, action]: [string, JobAction]) => ({
  ...action,
  name: name as keyof typeof actions,
}));
