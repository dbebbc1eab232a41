import type { Backend, Outcome } from "../backend/backend.js";
import type { EnqueueResult, NewJob } from "../backend/job.js";
import type { Store } from "../backend/store.js";
import { releaseJob, startJob } from "../policy/transitions.js";
import { activityStore } from "./activity.js";
import { admit, peek, readGates } from "./admission/admit.js";
import { limiting, pauseStore } from "./admission/limits.js";
import { lineStore } from "./admission/lines.js";
import type { Script } from "./db.js";
import { historyStore } from "./history.js";
import { inboxStore } from "./inbox.js";
import { inspection } from "./inspection/inspection.js";
import { administer, edit, retryByHand } from "./jobs/administer.js";
import { claim, claimsOf } from "./jobs/claim.js";
import { createJobs, mayWait } from "./jobs/create.js";
import { operations } from "./jobs/operations.js";
import { noteProgress, setProgress } from "./jobs/progress.js";
import { fenced, settle } from "./jobs/settle.js";
import { leasing } from "./leases.js";
import { lockStore } from "./locks.js";
import { pipelineStore } from "./pipelines/pipelines.js";
import { prune } from "./prune.js";
import { scheduleStore } from "./schedules.js";
import { stepStore } from "./steps/steps.js";
import { Transactions } from "./transactions.js";

/** Gives the verbs that are to replace the usual ones, which it may call. */
export type Overrides<S> = (usual: Backend, store: S) => Partial<Backend>;

const settleOne = (outcome: Outcome): Script<boolean> =>
  function* (db) {
    return (yield* settle(db, [outcome])).accepted[0] === true;
  };

/** A whole backend, on a store that only keeps rows. */
export function backendFrom<S extends Store>(store: S, overrides?: Overrides<S>): Backend {
  const run = new Transactions(store);
  const { writeSync } = store;
  const creating =
    (jobs: NewJob[]): Script<EnqueueResult[]> =>
    (db) =>
      createJobs(db, jobs);

  const usual: Backend = {
    name: store.name,
    store,
    migrate: (options) => store.migrate(options),
    close: () => store.close(),
    async apart(work) {
      const own = backendFrom(store.reopen() as S, overrides);
      return work(own).finally(own.close);
    },
    now: () => run.read("read", (db) => db.now()),
    subscribe: store.subscribe?.bind(store),

    create: async (jobs, tx, options) => (jobs.length ? run.produce(tx, mayWait(jobs), creating(jobs), options) : []),
    createSingleton: async (job, onConflict, tx) =>
      (await backend.create([{ ...job, settings: { ...job.settings, onConflict } }], tx))[0] as EnqueueResult,
    createSync: writeSync && ((jobs, tx) => writeSync.call(store, run.work(creating(jobs)), tx) as EnqueueResult[]),
    transact: store.lend && (async (work, lease) => (await run.lend(work, settleOne, lease)) === true),
    settleIn: store.join && ((outcome, tx, lease) => run.join(tx, settleOne(outcome), lease)),

    getAndLockNextAvailable: (request) => claim(run, request),
    async transferLock(claims, owner) {
      const changes = await run.write("transaction", (db) =>
        fenced(db, claims, (job, _, now) => startJob(job, owner, now)),
      );
      return changes.map((change) => change?.after?.token ?? null);
    },
    settle: (outcomes) => run.write("transaction", (db) => settle(db, outcomes)),
    async unlock(claims) {
      if (!claims.length) return [];
      return (await run.write("transaction", (db) => fenced(db, claims, (job, _, now) => releaseJob(job, now)))).map(
        Boolean,
      );
    },
    setProgress: (claim, progress, beside) =>
      beside
        ? run.write("transaction", (db) => noteProgress(db, claim, progress))
        : run.write("statement", (db) => setProgress(db, claim, progress)),
    claimsOf: (owner) => run.read("lookup", (db) => claimsOf(db, owner)),

    peek: (inboxNames) => run.read("read", (db) => peek(db, inboxNames)),
    admit: (routine) => run.write("admission", (db) => admit(db, routine)),
    readGates: (routine) => run.read("lookup", (db) => readGates(db, routine)),

    administer: (ids, action) => run.write("transaction", (db) => administer(db, ids, action)),
    retry: (ids, afresh) => run.write("guarded", (db) => retryByHand(db, ids, afresh)),
    edit: (id, given) => run.write("transaction", (db) => edit(db, id, given)),
    prune: () => prune(run),

    ...limiting(run),
    ...leasing(run),
    ...inspection(run),
    activity: activityStore(run),
    locks: lockStore(run),
    schedules: scheduleStore(run),
    pipelines: pipelineStore(run),
    inbox: inboxStore(run),
    lines: lineStore(run),
    pauses: pauseStore(run),
    steps: stepStore(run),
    history: historyStore(run),
    operations: store.join && operations(run),
  };
  const backend = { ...usual, ...overrides?.(usual, store) };
  return backend;
}
