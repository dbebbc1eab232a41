import {
  type Change,
  type ClaimRef,
  compareClaimOrder,
  compareIds,
  type EnqueueResult,
  type EventRecord,
  effectsOf,
  type FanIn,
  forgottenBy,
  guardsOf,
  type Hint,
  type HistoryRecord,
  isClaimed,
  isQueuedSingleton,
  type Job,
  type JobRow,
  keysOf,
  type Line,
  type Mark,
  mayRetry,
  type NewJob,
  type Nudge,
  nudgesFor,
  type Pipeline,
  type PipelineRecord,
  planEnqueue,
  retryOf,
  type Stake,
  type StepRecord,
  type StoredJob,
  type Turn,
  twinKeyOf,
  type UsedKey,
  withoutOlderTwins,
} from "@strandwork/core/backend";
import { IndexedTable } from "./indexed-table.js";
import { JobTable } from "./job-table.js";
import { WaitTable } from "./wait-table.js";

export const inClaimOrder = (jobs: StoredJob[], limit: number) => jobs.sort(compareClaimOrder).slice(0, limit);

export const hasKey = (job: Job, key: string) => keysOf(job).some((one) => one.key === key);

/** All that the in-memory backend stores. Each verb is atomic because it never waits between a read and a write. */
export class Tables {
  readonly jobs = new JobTable();
  readonly listeners = new Set<(hint: Hint) => void>();
  readonly paused = new Set<string>();
  readonly limits = new Map<string, { limit: number; tenant?: string }>();
  roster: { digest: string; text: string } | undefined;
  readonly pipelines = new Map<string, Pipeline>();
  /** By pipeline, then topic, then position. */
  readonly records = new Map<string, Map<string, Map<string, PipelineRecord>>>();
  readonly fanIns = new Map<string, FanIn>();
  readonly notices = new Set<NonNullable<Change["notice"]> & { id: string; queue: string; at: number }>();
  readonly lines = new IndexedTable<Line>("party");
  readonly turns = new IndexedTable<Turn>("place");
  readonly stakes = new IndexedTable<Stake>("place");
  lastTurn = 0;
  /** Until when each key is paused. */
  readonly pauses = new Map<string, { until: number; tenant?: string }>();
  pausesMade = 0;
  readonly usedKeys = new Map<string, UsedKey>();
  /** By journal, then slot. */
  readonly journals = new Map<string, Map<number, StepRecord>>();
  readonly waits = new WaitTable();
  readonly events = new Map<string, EventRecord>();
  readonly history = new IndexedTable<HistoryRecord>("topic");
  /** By job. */
  readonly logs = new Map<string, string>();
  nudges: Nudge[] = [];
  marks: Mark[] = [];
  nextId = 1n;

  constructor(readonly now: () => number) {}

  drawId(): string {
    return String(this.nextId++);
  }

  /** The job, if this claim on it is still good. */
  claimed({ id, token }: ClaimRef): StoredJob | undefined {
    const job = this.jobs.get(id);
    return job?.token === token ? job : undefined;
  }

  countMarks(kind: Mark["kind"], key: string, now: number): number {
    return this.marks.filter((mark) => mark.kind === kind && mark.key === key && mark.expiresAt > now).length;
  }

  hint(hint: Hint) {
    for (const listener of this.listeners) listener(hint);
  }

  nudge(nudges: Nudge[]) {
    this.nudges = this.nudges.concat(nudges);
  }

  insert(rows: JobRow[]): string[] {
    return rows.map((row) => {
      const id = this.drawId();
      this.#put({ ...row, id, position: id });
      return id;
    });
  }

  write(changes: Change[]) {
    for (const { before, after, payload, marks = [], notice } of changes) {
      if (after) this.#put({ ...after, payload: payload ?? (this.jobs.get(before.id) as StoredJob).payload });
      else this.jobs.delete(before.id);
      this.marks.push(...marks);
      if (notice) this.notices.add({ ...notice, id: before.id, queue: before.queue, at: Number(after?.finishedAt) });
    }
    this.storeEffects(changes);
  }

  storeEffects(changes: Change[]) {
    const effects = effectsOf(changes);
    if (!effects) return;
    this.insert(effects.deadLetters.map(({ id, row }) => row((this.jobs.get(id) as StoredJob).payload)));
    for (const event of effects.answers.map((answer) => answer(this.now()))) this.events.set(event.key, event);
    for (const record of effects.records.map((make) => make(this.now()))) this.history.put(record.name, record);
    for (const journal of effects.journals) this.journals.delete(journal);
  }

  /** Writes the changes with their nudges, as every verb but admission must. */
  apply(changes: Change[]) {
    this.write(changes);
    this.announce(nudgesFor(changes));
  }

  /** Applies what `decide` says for each job, and gives how many that changed. */
  changeAll(jobs: StoredJob[], decide: (job: StoredJob) => Change | null): number {
    const changes = jobs.flatMap((job) => decide(job) ?? []);
    this.apply(changes);
    return changes.length;
  }

  announce(nudges: Nudge[]) {
    this.nudge(nudges);
    if (nudges.length) this.hint("gates");
  }

  create(jobs: NewJob[]): EnqueueResult[] {
    const now = this.now();
    const { singletons, limited, idempotent = [] } = guardsOf(jobs);
    const guarded = new Set(singletons);
    const twins = [...new Set(jobs.flatMap((job) => job.singleton ?? []))]
      .flatMap((key) => this.jobs.live("singleton", key))
      .filter((job) => isQueuedSingleton(job) && guarded.has(twinKeyOf(job)));
    const loads = limited.map((key) => {
      const unfinished = [
        ...this.jobs.live("concurrencyKey", key),
        ...this.jobs.live("severalKeys").filter((job) => hasKey(job, key)),
      ];
      const waiting = unfinished.filter((job) => !isClaimed(job.stage)).length;
      return { key, waiting, unfinished: unfinished.length, enqueues: this.countMarks("enqueue", key, now) };
    });
    const plan = planEnqueue(jobs, {
      now,
      twins,
      loads,
      used: idempotent.flatMap((key) => this.usedKeys.get(key) ?? []),
    });
    this.write(plan.changes);
    const ids = this.insert(plan.rows);
    this.marks = this.marks.concat(plan.marks);
    for (const used of plan.usedKeys(ids)) this.usedKeys.set(used.key, used);
    this.announce(plan.nudges);
    const superseded = plan.superseded(ids);
    if (superseded.length) this.apply(superseded);
    return plan.results(ids);
  }

  /** Those of these jobs that a retry by hand takes, in id order. */
  retriable(ids: string[], afresh = false): StoredJob[] {
    const jobs = ids
      .toSorted(compareIds)
      .flatMap((id) => this.jobs.get(id) ?? [])
      .filter((job) => job.stage === "failed" || job.stage === "cancelled")
      .filter((job) => mayRetry(job, this.jobs.get(job.settings.caller?.id ?? "")?.stage, afresh));
    return withoutOlderTwins(jobs);
  }

  /** Enqueues a finished job again, then gives the new row the old one's id. Its position stays the new one. */
  retry(job: StoredJob, again = retryOf(job, this.now())): boolean {
    const [result] = this.create([again]);
    if (result?.outcome !== "inserted") return false;
    const fresh = this.jobs.get(result.id) as StoredJob;
    this.jobs.delete(fresh.id);
    this.jobs.put({ ...fresh, id: job.id, errors: job.errors, createdAt: job.createdAt });
    const forgotten = forgottenBy(job, again);
    this.storeEffects(forgotten);
    this.announce(nudgesFor(forgotten));
    return true;
  }

  #put(job: Job & { payload: string }) {
    this.jobs.put(job);
    if (job.stage === "ready") this.hint("ready");
    if (job.wakeAt !== null) this.hint("gates");
  }
}
