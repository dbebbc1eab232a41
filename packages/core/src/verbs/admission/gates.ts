import type { Gate, GateStore, KeyUsage } from "../../backend/gate-store.js";
import type { Job, Nudge } from "../../backend/job.js";
import type { RosterSearch } from "../../backend/roster.js";
import { isServed } from "../../policy/roster.js";
import { admittedStages, compareClaimOrder } from "../../policy/stages.js";
import type { Flow } from "../../support/flow.js";
import { type Db, driven, idsOf, type Select } from "../db.js";
import { tryLockJobs, withKeysLocked, writeChanges } from "../jobs/changes.js";
import { firstInQueues } from "../jobs/claim.js";
import { pipelineGates } from "../pipelines/gates.js";
import type { AdmissionLock } from "../shortcuts.js";
import { nudge } from "../signals.js";
import { stepGates } from "../steps/gates.js";
import { limitsOf, pausedQueues } from "./limits.js";
import { countHolders, firstInLines, lineGates } from "./lines.js";

/** The job that holds each strand, or else the first in line. */
export const strandHeads = (db: Db, strands: string[]) =>
  db.find("jobs", {
    index: "by_strand",
    where: { strand: strands },
    per: "strand",
    limit: 1,
    fields: ["id", "position", "strand", "behind"],
  });

/** Deletes by id exactly the rows that it read, so one that commits meanwhile is left for the next pass. */
function* take(db: Db, table: "nudges" | "deferred_nudges" | "marks", selection: Select<"marks">): Flow<Nudge[]> {
  if (db.shortcuts.take) return yield* db.shortcuts.take(table, selection);
  const rows = yield* db.find(table as "nudges", { ...(selection as Select<"nudges">), fields: ["id", "kind", "key"] });
  yield* db.delete(table, { id: idsOf(rows) });
  return rows.map(({ kind, key }) => ({ kind, key }));
}

function* firstAtGate(db: Db, queue: string[], stage: Gate, limit: number, now: number): Flow<string[]> {
  return idsOf(yield* firstInQueues(db, { stage, queue, orderAt: stage === "time" ? { lte: now } : undefined }, limit));
}

function* usage(db: Db, keys: string[], now: number): Flow<KeyUsage[]> {
  const usages: KeyUsage[] = [];
  for (const key of keys) {
    const stages = yield* db.values("jobs", "stage", { index: "by_line", where: { line: key, stage: admittedStages } });
    // After the jobs: one that starts between the two reads is then counted twice, and not missed.
    const starts = yield* db.values("marks", "id", {
      index: "by_key",
      where: { key, kind: "start", expiresAt: { gt: now } },
    });
    usages.push({ key, ...countHolders(stages), starts: starts.length });
  }
  return usages;
}

function* findServed(db: Db, { stage, services, served, from, limit }: RosterSearch): Flow<Job[]> {
  for (let depth = limit; ; depth *= 4) {
    const jobs = yield* db.jobs("jobs", { index: "by_line", where: { line: { gte: from }, stage }, limit: depth });
    const found = jobs.filter((job) => isServed(services, job) === served);
    if (found.length >= limit || jobs.length < depth) return found.slice(0, limit);
  }
}

export function gateStore(db: Db, lock: AdmissionLock): GateStore {
  const { now } = lock;
  const { shortcuts } = db;
  const isDue = (at: number | null) => at !== null && at <= now;
  return {
    now,
    takeNudges: driven(function* (limit) {
      const nudges = yield* take(db, "nudges", { limit });
      const expired = { index: "by_time", where: { expiresAt: { lte: now } }, limit };
      const marks = isDue(lock.markAt) ? yield* take(db, "marks", expired) : [];
      return nudges.concat(marks.map(({ key }) => ({ kind: "concurrency", key })));
    }),
    deferred: {
      add: driven(function* (nudges) {
        yield* db.insert("deferred_nudges", nudges);
      }),
      take: driven(function* (limit) {
        return lock.hasDeferred ? yield* take(db, "deferred_nudges", { limit }) : [];
      }),
    },
    firstWaiters: driven(function* (queues, gate, limit) {
      const id = yield* shortcuts.firstAtGate?.(queues, gate, limit, now) ?? firstAtGate(db, queues, gate, limit, now);
      return yield* db.find("jobs", { where: { id }, fields: ["id", "strand", "singleton", "line"] });
    }),
    lockDue: driven(function* (limit) {
      if (!isDue(lock.wakeAt)) return [];
      const due = yield* db.jobs("jobs", { index: "by_time", where: { wakeAt: { lte: now } }, limit, lock: "skip" });
      return yield* withKeysLocked(db, due);
    }),
    lock: driven((ids) => tryLockJobs(db, ids)),
    unfinished: driven((id) => db.values("jobs", "id", { where: { id } })),
    waitingHeads: driven(function* (strands) {
      return (yield* strandHeads(db, strands)).filter(({ behind }) => behind);
    }),
    singletonJobs: driven((singleton) => db.jobs("jobs", { index: "by_singleton", where: { singleton } })),
    jobsOfKeys: driven(function* (keys, stage, limit) {
      return (yield* firstInLines(db, keys, stage, limit)).sort(compareClaimOrder);
    }),
    keyedJobsOfQueue: driven((queue, stage, limit) =>
      db.values("jobs", "id", { index: "by_stage", where: { stage, queue, line: {} }, limit }),
    ),
    usage: driven((keys) => shortcuts.usage?.(keys, now) ?? usage(db, keys, now)),
    limits: driven((keys) => limitsOf(db, keys, now)),
    pausedQueues: driven(() => pausedQueues(db)),
    roster: {
      digest: lock.roster,
      read: driven(function* () {
        return (yield* db.values("state", "body", { where: { name: "admission" } }))[0] as string;
      }),
      write: driven(function* (digest, body) {
        yield* db.update("state", [{ name: "admission", digest, body }], ["digest", "body"]);
      }),
      find: driven((search) => shortcuts.findServed?.(search) ?? findServed(db, search)),
    },
    write: driven((changes) => writeChanges(db, changes)),
    nudge: driven((nudges) => nudge(db, nudges)),
    lines: lineGates(db),
    pipelines: pipelineGates(db),
    steps: stepGates(db),
  };
}
