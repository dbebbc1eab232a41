import {
  type Backend,
  type ClaimRef,
  type ClaimRequest,
  claimedRow,
  type EnqueueResult,
  type Hint,
  type NewJob,
  type Outcome,
  releaseJob,
  startJob,
  storeFormat,
  type WriteOptions,
} from "@strandwork/core/backend";
import type { Completed, Successors } from "./dialect/dialect.js";
import type { WholeDialect } from "./dialect/sql-dialect.js";
import type { Driver } from "./driver.js";
import { driverApart } from "./driver-apart.js";
import { Lookout } from "./executor/lookout.js";
import { ScriptRunner } from "./executor/script-runner.js";
import { formatOf } from "./schema/format.js";
import { migrate } from "./schema/migrate.js";
import { migrationSql } from "./schema/statements.js";
import { activityStore } from "./stores/activity.js";
import { historyStore } from "./stores/history.js";
import { inboxStore } from "./stores/inbox.js";
import { inspection } from "./stores/inspection.js";
import { leasing } from "./stores/leases.js";
import { lineStore, pauseStore } from "./stores/lines.js";
import { lockStore } from "./stores/locks.js";
import { operations } from "./stores/operations.js";
import { pipelineStore } from "./stores/pipelines.js";
import { scheduleStore } from "./stores/schedules.js";
import { searchStore } from "./stores/search.js";
import { stepStore } from "./stores/steps.js";
import { administer, edit, retryByHand } from "./verbs/administer.js";
import { Claimer, hasManyQueues } from "./verbs/claimer.js";
import { type Complete, Completer, completeForHandler } from "./verbs/complete.js";
import { creationOf } from "./verbs/create.js";
import { diagnose } from "./verbs/diagnose.js";
import { admit, peek, readGates } from "./verbs/gates.js";
import { Insertion } from "./verbs/insertion.js";
import { RecentCounts } from "./verbs/loads.js";
import { noteProgress, setProgress } from "./verbs/progress.js";
import { prunable, prune } from "./verbs/prune.js";
import { claimsOf, fenced, onlyDeletes, settle, settleForCaller, settleRest } from "./verbs/settle.js";
import { nudge } from "./verbs/signals.js";

const withDistinctQueues = (request: ClaimRequest) => ({ ...request, queues: [...new Set(request.queues)] });

/** The backend that every SQL adapter is. */
export function backendOver(whole: WholeDialect, driver: Driver): Backend {
  const executor = whole.executor(driver);
  let closed = false;
  const { dialect } = executor;
  const runner = new ScriptRunner(executor);
  const { run, hints } = runner;
  const claimer = new Claimer(dialect, run, () => hints.send(["ready"]));
  const { runSync } = executor;
  const completer = new Completer();
  const counts = new RecentCounts();

  const creation = (jobs: NewJob[], tx: unknown) =>
    creationOf(dialect, jobs, counts.counter(tx === undefined || !dialect.reusesIds));

  async function create(jobs: NewJob[], tx?: unknown, options?: WriteOptions): Promise<EnqueueResult[]> {
    const { kind, script } = creation(jobs, tx);
    return jobs.length ? runner.produce(tx, kind, script, options) : [];
  }

  async function unlock(claims: ClaimRef[]): Promise<boolean[]> {
    if (!claims.length) return [];
    return (await run("transaction", (db) => fenced(db, claims, (job, _, now) => releaseJob(job, now)))).map(Boolean);
  }

  async function settleOwn(outcomes: Outcome[], successors: Successors): Promise<Completed> {
    const complete: Complete = (db, claims) => completer.complete(db, claims, successors);
    if (!dialect.complete || !onlyDeletes(outcomes)) return run("transaction", (db) => settle(db, outcomes, complete));
    const { accepted, claims } = await run("statement", (db) => complete(db, outcomes));
    if (!accepted.includes(false)) return { accepted, claims };
    return { accepted: await run("transaction", (db) => settleRest(db, outcomes, accepted)), claims };
  }

  const ownedBy = (owner: string) => run("lookup", (db) => claimsOf(db, owner));

  return {
    name: dialect.name,
    migrate: (options) => migrate(executor, options).then(() => runner.verify()),
    migrationStatus: async () => ({ current: await executor.run("read", formatOf), latest: storeFormat }),
    migrationSql: (from) => migrationSql(dialect, from),
    diagnose: () => diagnose(executor),
    close() {
      closed = true;
      return executor.close();
    },
    async apart(work) {
      // SQLite's connections keep no process alive, and a database in memory can have no other.
      if (executor.singleWriter && !closed) return work(this);
      const own = backendOver(whole, driverApart(driver));
      return work(own).finally(own.close);
    },
    now: () => run("read", (db) => db.now()),
    subscribe(listener) {
      const endings = [hints.subscribe(listener), executor.listen?.(listener), Lookout.keep(executor)];
      return () => {
        for (const end of endings) end?.();
      };
    },

    create,
    createSingleton: async (job, onConflict, tx) =>
      (await create([{ ...job, settings: { ...job.settings, onConflict } }], tx))[0] as EnqueueResult,
    createSync:
      runSync &&
      ((jobs, tx) => runSync.call(executor, tx, runner.forCaller(creation(jobs, tx).script)) as EnqueueResult[]),
    createAndLock: (job, owner) =>
      run("transaction", function* (db) {
        const row = claimedRow(job, owner, yield* db.now());
        return { ...row, id: (yield* new Insertion([row], []).run(db))[0] as string };
      }),
    async transact(work, lease) {
      let pending: Iterable<Hint> = [];
      const committed = await executor.transact(
        work,
        (outcome) =>
          function* (db) {
            pending = db.hints;
            return yield* settleForCaller(db, outcome, completeForHandler);
          },
        lease,
      );
      if (committed) hints.send(pending);
      return committed;
    },
    settleIn: (outcome, tx, lease) =>
      executor.join(
        tx,
        runner.forCaller(function* (db) {
          // Before the job is locked, since the process can freeze between any two statements.
          if (dialect.endIfStalled) yield* db.query(dialect.endIfStalled(lease));
          return yield* settleForCaller(db, outcome);
        }),
        true,
      ),

    async getAndLockNextAvailable(given) {
      const request = withDistinctQueues(given);
      const claims = await claimer.claim(request);
      Lookout.of(executor)?.onClaim(request, claims);
      return claims;
    },
    async transferLock(claims, owner) {
      const changes = await run("transaction", (db) => fenced(db, claims, (job, _, now) => startJob(job, owner, now)));
      return changes.map((change) => change?.after?.token ?? null);
    },
    settle: async (outcomes) => (await settleOwn(outcomes, "ready")).accepted,
    // A completion has to find the next ready job, which takes longer with these than the commit that it would save.
    settleAndClaim: (outcomes, request) =>
      settleOwn(outcomes, hasManyQueues(request) || request.forcedLatency ? "ready" : withDistinctQueues(request)),
    unlock,
    clearLocks: async (owner) => (await unlock(await ownedBy(owner))).filter(Boolean).length,
    setProgress: (claim, progress, beside) =>
      run("statement", (db) => (beside ? noteProgress : setProgress)(db, claim, progress)),
    claimsOf: ownedBy,

    peek: (inboxNames) => run("read", (db) => peek(db, inboxNames)),
    admit: (routine) => run("admission", (db) => admit(db, routine)),
    readGates: (routine) => run("lookup", (db) => readGates(db, routine)),

    administer: (ids, action) => run("transaction", (db) => administer(db, ids, action)),
    retry: (ids) => run("guarded", (db) => retryByHand(db, ids)),
    edit: (id, given) => run("transaction", (db) => edit(db, id, given)),
    setPaused: (queue, paused) =>
      run("transaction", function* (db) {
        yield* paused
          ? db.upsert("paused_queues", [queue], { name: () => queue })
          : db.remove("paused_queues", "name", [queue]);
        yield* nudge(db, [{ kind: "queue", key: queue }]);
        db.hints.add("ready");
      }),
    setLimit: (key, limit, tenant) =>
      run("transaction", function* (db) {
        yield* limit === null
          ? db.remove("limits", "name", [key])
          : db.upsert("limits", [key], { name: () => key, max_running: () => limit, tenant: () => tenant ?? null });
        yield* nudge(db, [{ kind: "limit", key }]);
      }),
    async prune() {
      let more = false;
      for (const table of await run("read", prunable))
        more = (await run("transaction", (db) => prune(db, table))) || more;
      return more;
    },

    ...leasing(run, (lease) => executor.noteLease(lease)),
    ...inspection(run),
    activity: activityStore(run),
    locks: lockStore(run),
    inbox: inboxStore(runner),
    schedules: scheduleStore(run),
    pipelines: pipelineStore(run, runner.produce.bind(runner)),
    lines: lineStore(run),
    pauses: pauseStore(run),
    steps: stepStore(executor, runner),
    operations: operations(executor, runner),
    history: historyStore(run),
    search: searchStore(run),
    idempotency: true,
    impatience: true,
  };
}
