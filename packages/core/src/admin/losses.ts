import { hash } from "node:crypto";
import type { Backend, Verdict, WorkerRecord } from "../backend/backend.js";

const topic = "lost workers";
const lossKept = 86_400_000;
const mostListed = 1000;
const mostIds = 100;

/** What is remembered of a lost worker. */
export interface Loss {
  worker: WorkerRecord;
  held: number;
  heldIds: string[];
}

export async function lossOf(backend: Backend, worker: WorkerRecord): Promise<Loss> {
  const ids = (await backend.claimsOf(worker.id)).map(({ id }) => id);
  // Those that had started come first, since a worker may also hold thousands that it had only fetched.
  const started = ids.length > mostIds ? await backend.findIds({ ids, stages: ["running"] }, { limit: mostIds }) : [];
  return { worker, held: ids.length, heldIds: [...new Set([...started, ...ids])].slice(0, mostIds) };
}

/** To be called before their jobs are freed. Every live worker may call it, and the first, which saw them all, counts. */
async function recordLosses(backend: Backend, workers: WorkerRecord[]): Promise<void> {
  for (const worker of workers) {
    const body = JSON.stringify(await lossOf(backend, worker));
    const name = `lost:${hash("sha256", `${worker.id} ${worker.seenAt}`, "base64url")}`;
    await backend.history.add({ name, topic, at: worker.seenAt, removeAt: (await backend.now()) + lossKept, body });
  }
}

export const recordedLosses = async (backend: Backend): Promise<Loss[]> =>
  (await backend.history.list(topic, mostListed)).map(({ body }) => JSON.parse(body));

/** Gives those that were stored. */
export async function storeVerdicts(backend: Backend, verdicts: Verdict[]): Promise<Set<Verdict>> {
  const outcomes = verdicts.filter((verdict) => verdict.kind !== "release");
  const releases = verdicts.filter((verdict) => verdict.kind === "release");
  const stored = [
    ...(outcomes.length ? (await backend.settle(outcomes)).accepted : []),
    ...(releases.length ? await backend.unlock(releases) : []),
  ];
  return new Set([...outcomes, ...releases].filter((_, i) => stored[i]));
}

const unseen = (verdict: Verdict): Verdict => (verdict.kind === "fail" ? { ...verdict, notice: "unseen" } : verdict);

/**
 * Ends the jobs that these lost workers had abandoned as their aborts would have, and says how many. As a crash, a
 * timeout would use no attempt, and a stop would count against its job.
 */
async function settleAbandoned(backend: Backend, lost: WorkerRecord[]): Promise<number> {
  const verdicts = lost.flatMap(({ details }) => details.abandoned ?? []).flatMap(({ verdict }) => verdict ?? []);
  return (await storeVerdicts(backend, verdicts.map(unseen))).size;
}

/**
 * Frees the jobs of the `lost` workers, and of any that has no record, and says how many. With `only`, just that one's.
 * Their jobs matter more than the record of their loss, so `guard` may swallow its failure.
 */
export async function recoverJobs(
  backend: Backend,
  lost: WorkerRecord[],
  { only, guard = (record) => record() }: { only?: string; guard?(record: () => Promise<void>): Promise<unknown> },
): Promise<number> {
  await guard(() => recordLosses(backend, lost));
  const abandoned = await settleAbandoned(backend, lost);
  if (only !== undefined) await backend.removeWorker(only);
  return abandoned + (await backend.recover(lost, only));
}
