import assert from "node:assert/strict";
import {
  type AnyJob,
  defineJob,
  type JobContext,
  type JobOptions,
  type JobSpec,
  PermanentError,
  type StepError,
  type WaitReason,
} from "@strandwork/core";
import type { Trial } from "../../trial.js";
import { stored } from "../tools.js";

type Spec<Payload, Result> = Partial<JobSpec<Payload, Result, Payload>>;

/** A job named "job" that is kept, and retried at once. */
export const flow = <Payload, Result>(
  run: (payload: Payload, ctx: JobContext) => Promise<Result>,
  spec: Spec<Payload, Result> = {},
) => defineJob<Payload, Result>({ name: "job", keepCompleted: true, backoff: 0, run, ...spec });

export async function start(t: Trial, job: AnyJob, payload?: unknown, options?: JobOptions) {
  return (await t.client.enqueue(job, payload, options)).id as string;
}

/** Counts how often each piece of work was done. */
export class Tally {
  readonly counts: Record<string, number> = {};

  /** Gives how many times that makes. */
  note(what: string): number {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
    return this.counts[what];
  }
}

/** What was done and undone, in order. */
export class Ledger {
  readonly lines: string[] = [];

  /** Gives how many times it now has that line. */
  note = (line: string): number => {
    this.lines.push(line);
    return this.lines.filter((one) => one === line).length;
  };

  /** Gives the lines, and forgets them. */
  take(): string[] {
    return this.lines.splice(0);
  }

  step(ctx: JobContext, name: string): Promise<number> {
    return ctx.step(name, () => this.note(name));
  }

  /** Its result is its name, which is how its undo knows that. */
  undoable(ctx: JobContext, name: string): Promise<string> {
    return ctx.step(name, () => (this.note(name) ? name : ""), { undo: this.undo });
  }

  undo = (result: unknown): number => this.note(`undo ${result}`);
}

export const refuse = (message = "No"): never => {
  throw new PermanentError(message);
};

export const hang = () => new Promise<never>(() => {});

export const codeOf = (error: StepError) => error.code;

/** Runs every job as far as it can go, and gives the one with this id. */
export async function drained(t: Trial, id: string, ...jobs: AnyJob[]) {
  const worker = await t.worker({ jobs }, t.client);
  await worker.idle().finally(() => worker.stop());
  return (await t.client.jobs.get(id)) ?? assert.fail(`Job ${id} is gone`);
}

/** Does to a running job what the loss of its worker would. */
export async function crash(t: Trial, id: string): Promise<void> {
  const { token } = await stored(t, id);
  assert.deepEqual(await t.settle([{ id, token: token as string, kind: "crash" }]), [true]);
}

/** Waits until the job is suspended for that reason, and gives the reason. */
export const untilWaiting = <Reason extends "sleep" | "event" | "child" | "misfit">(
  t: Trial,
  id: string,
  reason: Reason,
) =>
  t.until(`job ${id} waits for a ${reason}`, async () => {
    const found = (await t.client.jobs.get(id))?.waitingOn;
    return found?.reason === reason && (found as Extract<WaitReason, { reason: Reason }>);
  });

/** Each step and undo as its name and state. */
export const timeline = async (t: Trial, id: string) =>
  (await t.client.jobs.steps(id)).map(({ name, kind, state }) => `${kind === "undo" ? "undo " : ""}${name}: ${state}`);

/** Deletes every job, lets every event expire, and asserts that no step, wait or event is left. */
export async function assertSwept(t: Trial): Promise<void> {
  await t.until("no job is left", async () => {
    await t.client.jobs.destroy({ all: true });
    return (await t.client.jobs.count()) === 0;
  });
  await t.admit();
  assert.deepEqual(t.errors, []);
  await t.subject.advance?.(8 * 86_400_000);
  if (!t.subject.countKeyRows || !t.subject.advance)
    return void t.unchecked.add("that no step is left behind (needs countKeyRows)");
  await t.until("no step, wait or event is left", async () => {
    await t.admit();
    await t.backend.prune();
    return (await t.subject.countKeyRows?.()) === 0;
  });
}
