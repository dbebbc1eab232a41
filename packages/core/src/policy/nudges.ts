import type { Change, Job, JobRow, Nudge, Stage } from "../backend/job.js";
import { answersCaller, deadLetterOf, sweepKey, sweepOf } from "./effects.js";
import { pipelineNudge } from "./pipeline.js";
import { hasSingletonKey } from "./singleton-key.js";
import { isClaimed, isFinal } from "./stages.js";

export class NudgeSet {
  readonly #keys = new Map<Nudge["kind"], Set<string>>();

  get size(): number {
    return [...this.#keys.values()].reduce((sum, keys) => sum + keys.size, 0);
  }

  add(kind: Nudge["kind"], key: string | null) {
    if (key !== null) this.#keys.set(kind, (this.#keys.get(kind) ?? new Set<string>()).add(key));
  }

  has({ kind, key }: Nudge): boolean {
    return this.#keys.get(kind)?.has(key) ?? false;
  }

  hasAny(kind: Nudge["kind"]): boolean {
    return this.#keys.has(kind);
  }

  addAll(nudges: Nudge[]) {
    for (const { kind, key } of nudges) this.add(kind, key);
  }

  take(kind: Nudge["kind"]): string[] {
    const keys = [...(this.#keys.get(kind) ?? [])];
    this.#keys.delete(kind);
    return keys;
  }

  list(): Nudge[] {
    return [...this.#keys].flatMap(([kind, keys]) => Array.from(keys, (key) => ({ kind, key })));
  }
}

type Keys = Pick<Job, "strand" | "singleton" | "line" | "pipelineId">;

const atConcurrencyGate = (stage: Stage) => stage === "concurrency" || stage === "ready" || isClaimed(stage);

function addEnding(nudges: NudgeSet, job: Keys) {
  nudges.add("strand", job.strand);
  nudges.add("singleton", job.singleton);
  nudges.add("concurrency", job.line);
  if (job.pipelineId !== null) nudges.add("pipeline", pipelineNudge(job.pipelineId).key);
}

/** The nudges to store with these new jobs. */
export function nudgesOnInsert(rows: JobRow[]): Nudge[] {
  const nudges = new NudgeSet();
  for (const row of rows) {
    nudges.add("strand", row.strand);
    // Wherever the new job waits, it may supersede a started twin.
    nudges.add("singleton", row.singleton);
    if (row.stage === "concurrency") nudges.add("concurrency", row.line);
  }
  return nudges.list();
}

/** `nudgesFor` jobs that are deleted, for a backend that deletes completed jobs without reading them whole. */
export function nudgesOnEnding(jobs: Keys[]): Nudge[] {
  const nudges = new NudgeSet();
  for (const job of jobs) addEnding(nudges, job);
  return nudges.list();
}

function addEffects(nudges: NudgeSet, change: Change) {
  const { before, after } = change;
  const deadLetter = deadLetterOf(change);
  if (deadLetter) nudges.addAll(nudgesOnInsert([deadLetter.row("")]));
  if (answersCaller(change)) nudges.add("event", before.settings.caller?.event as string);
  const sweep = sweepOf(change);
  if (sweep) nudges.add("journal", sweepKey(sweep));
  // A wait may have been answered while the job was running or held, when admission could not wake it.
  const { suspension, journal } = after?.settings ?? before.settings;
  if (
    (suspension?.kind === "event" || suspension?.kind === "call") &&
    after?.stage === "time" &&
    before.stage !== "time"
  )
    nudges.add("resume", journal?.name as string);
}

/** The nudges to store with these changes: one for every gate that they may open. */
export function nudgesFor(changes: Change[]): Nudge[] {
  const nudges = new NudgeSet();
  for (const change of changes) {
    const { before, after } = change;
    addEffects(nudges, change);
    if (after === null || isFinal(after.stage)) {
      if (!isFinal(before.stage)) addEnding(nudges, before);
      continue;
    }
    if (after.line !== before.line) {
      nudges.add("concurrency", before.line);
      if (after.stage === "concurrency") nudges.add("concurrency", after.line);
    }
    const keepsPlace =
      after.runAt === before.runAt && after.priority === before.priority && after.queue === before.queue;
    if (after.stage === before.stage && (after.stage !== "concurrency" || keepsPlace)) continue;
    if (after.stage === "strand") nudges.add("strand", after.strand);
    if (after.stage === "singleton" || (hasSingletonKey(before.stage) && !hasSingletonKey(after.stage))) {
      nudges.add("singleton", after.singleton);
    }
    // Taking a slot, or starting in one, makes no room for anyone.
    const keepsSlot = after.stage === "ready" || isClaimed(after.stage);
    if (!keepsSlot && (atConcurrencyGate(before.stage) || after.stage === "concurrency")) {
      nudges.add("concurrency", after.line);
    }
  }
  return nudges.list();
}
