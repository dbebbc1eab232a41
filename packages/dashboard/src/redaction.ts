import { isDeepStrictEqual } from "node:util";
import type { JobInfo } from "@strandwork/core";

/**
 * Gives what to show in place of a value. `name` is that of the job or the pipeline. `step` is a durable step's result,
 * `log` the fields of a line, and `input` and `output` are a pipeline's.
 */
export type Redact = (
  value: unknown,
  about: { kind: "payload" | "result" | "progress" | "step" | "log" | "input" | "output"; name: string },
) => unknown;

const withheld = "(withheld: the redact function failed)";

/** A function that fails shows nothing, and one that changes its argument changes only a copy. */
export function guarded(redact: Redact | undefined): Redact {
  if (!redact) return (value) => value;
  return (value, about) => {
    if (value === undefined) return value;
    // They have been flattened to text, in which the function would not find what it hides.
    if (about.kind === "log" && "cutFields" in Object(value)) return "(withheld: the fields were too long)";
    try {
      const shown = redact(structuredClone(value), about);
      if (!(shown instanceof Promise)) return shown;
      shown.catch(() => {});
      throw new TypeError("It must not be asynchronous");
    } catch (error) {
      console.error("strandwork: the dashboard's redact function threw:", error);
      return withheld;
    }
  };
}

export const redactPayload =
  (redact: Redact) =>
  (payload: unknown, { name }: Pick<JobInfo, "name">) =>
    redact(payload, { kind: "payload", name });

/** `redacted`: the payload that is shown is not the stored one, and so must not be saved in its place. */
export function redactJob<Job extends JobInfo>(redact: Redact, job: Job): Job & { redacted: boolean } {
  const [payload, result, progress] = (["payload", "result", "progress"] as const).map((kind) =>
    redact(job[kind], { kind, name: job.name }),
  );
  return { ...job, payload, result, progress, redacted: !isDeepStrictEqual(payload, job.payload) };
}
