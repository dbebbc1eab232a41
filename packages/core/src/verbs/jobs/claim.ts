import type { ClaimRequest } from "../../backend/backend.js";
import type { Claim, ClaimRef, Job, Stage } from "../../backend/job.js";
import { shapeOf } from "../../policy/cursor.js";
import { claimedStages, compareClaimOrder, compareIds } from "../../policy/stages.js";
import { claimJob, hasExpired } from "../../policy/transitions.js";
import { groupBy } from "../../support/collections.js";
import type { Flow } from "../../support/flow.js";
import { pausedQueues } from "../admission/limits.js";
import { type Db, idsOf, type Select } from "../db.js";
import type { Transactions } from "../transactions.js";
import { tryLockJobs, twinKeysOf } from "./changes.js";
import { readPayloads, withinBytes } from "./payloads.js";

/** The first `limit` jobs of a stage in these queues that pass the test, in claim order. */
export function* firstInQueues(
  db: Db,
  where: Select<"jobs">["where"] & { stage: Stage; queue: string[] },
  limit: number,
  test = (_job: Job) => true,
): Flow<Job[]> {
  for (let depth = limit; ; depth *= 4) {
    const seen = (yield* db.jobs("jobs", { index: "by_stage", where, per: "queue", limit: depth })).sort(
      compareClaimOrder,
    );
    // Beyond the last job of a queue that has more, the order is not known.
    const ends = [...groupBy(seen, (job) => job.queue).values()].flatMap((jobs) => jobs[depth - 1] ?? []);
    const [end] = ends.sort(compareClaimOrder);
    const found = (end ? seen.slice(0, seen.indexOf(end) + 1) : seen).filter(test);
    if (!end || found.length >= limit) return found.slice(0, limit);
  }
}

/** What the claim of these locked jobs brings about beyond their own rows. */
export function* afterClaim(
  db: Db,
  jobs: (Parameters<typeof twinKeysOf>[0][number] & Pick<Job, "pipelineId">)[],
): Flow<void> {
  yield* db.delete("enqueue_keys", twinKeysOf(jobs));
  const pending = (id: string[], lock?: "wait") =>
    db.values("pipelines", "id", { where: { id, status: "pending" }, lock });
  // Every step shares its pipeline's row. It is read first, because even an update that matches nothing can lock.
  const seen = yield* pending([...new Set(jobs.flatMap((job) => job.pipelineId ?? []))]);
  if (!seen.length) return;
  const [locked, startedAt] = [yield* pending(seen.sort(compareIds), "wait"), yield* db.now()];
  const started = locked.map((id) => ({ id, status: "in_progress" as const, startedAt }));
  yield* db.update("pipelines", started, ["status", "startedAt"]);
}

/** `next` finds the first jobs that the request could claim, and `suits` tests one that has been locked since. */
function* searchFor(db: Db, request: ClaimRequest) {
  const { minPriority, maxPriority, forcedLatency, skipShapes = [] } = request;
  const [now, paused, names] = [yield* db.now(), new Set(yield* pausedQueues(db)), new Set(request.names)];
  const queue = request.queues.filter((name) => !paused.has(name));
  const suits = (job: Job) =>
    names.has(job.route ?? job.name) &&
    !hasExpired(job, now) &&
    !skipShapes.some((skipped) => skipped.queue === job.queue && skipped.shape === shapeOf(job.settings));
  const where = {
    stage: "ready" as const,
    queue,
    priority: { gte: minPriority, lte: maxPriority },
    orderAt: forcedLatency ? { lte: now - forcedLatency } : undefined,
  };
  const next = (limit: number, tried = new Set<string>()) =>
    firstInQueues(db, where, limit, (job) => !tried.has(job.id) && suits(job));
  return { now, next, suits };
}

function* claimNext(db: Db, request: ClaimRequest): Flow<Claim[]> {
  const { now, next, suits } = yield* searchFor(db, request);
  const [locked, tried] = [[] as Job[], new Set<string>()];
  while (locked.length < request.limit) {
    const seen = new Map((yield* next(request.limit - locked.length, tried)).map((job) => [job.id, job]));
    if (!seen.size) break;
    for (const id of seen.keys()) tried.add(id);
    for (const job of yield* tryLockJobs(db, [...seen.keys()])) {
      const was = seen.get(job.id) as Job;
      if (job.stage === "ready" && job.queue === was.queue && !compareClaimOrder(job, was) && suits(job))
        locked.push(job);
    }
  }
  const sizes = yield* readPayloads(db, "jobs", idsOf(locked), 0);
  const [jobs = []] = withinBytes(
    locked.sort(compareClaimOrder),
    ({ id }) => Number(sizes.get(id)?.bytes),
    request.maxBytes ?? Infinity,
  );
  const payloads = yield* readPayloads(db, "jobs", idsOf(jobs));
  const claims = jobs.map((job) => claimJob(job, request, now));
  yield* db.update("jobs", claims, ["stage", "owner", "token", "startedAt", "wakeAt"]);
  yield* afterClaim(db, jobs);
  return claims.map((job) => ({ ...job, payload: payloads.get(job.id)?.payload as string }));
}

export async function claim(run: Transactions, request: ClaimRequest): Promise<Claim[]> {
  // A read first, so that an idle worker opens no transaction.
  const first = await run.read("lookup", function* (db) {
    return yield* (yield* searchFor(db, request)).next(1);
  });
  return first.length ? run.write("transaction", (db) => claimNext(db, request)) : [];
}

/** Claimed jobs are few, so their range of the stage index saves every claim the upkeep of an index by owner. */
export const claimedBy = (owner: string | undefined) => ({ index: "by_stage", where: { stage: claimedStages, owner } });

export function* claimsOf(db: Db, owner: string): Flow<(ClaimRef & { cancelling: boolean })[]> {
  const jobs = yield* db.find("jobs", { ...claimedBy(owner), fields: ["id", "token", "cancelling"] });
  return jobs.map(({ id, token, cancelling }) => ({ id, token: token as string, cancelling }));
}
