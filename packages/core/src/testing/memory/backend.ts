import {
  administerJob,
  type Backend,
  type Change,
  type Claim,
  type ClaimRef,
  type ClaimRequest,
  claimedRow,
  claimJob,
  compareIds,
  crashJob,
  type EnqueueResult,
  editJob,
  forgetting,
  type InboxRow,
  noticeKept,
  noticesToTake,
  type Outcome,
  releaseJob,
  type Schedule,
  type StoredJob,
  settleJob,
  startJob,
  type WorkerRecord,
  windowPrefix,
} from "@strandwork/core/backend";
import { gateStore } from "./gates.js";
import { historyStore, pruneHistory } from "./history.js";
import { inboxStore } from "./inbox.js";
import { inspection, searchStore } from "./inspection.js";
import { lineStore, pauseStore } from "./lines.js";
import { operations } from "./operations.js";
import { activityStore, lockStore, scheduleStore } from "./optional.js";
import { markInProgress, pipelineStore, prunePipelines, storeSequel } from "./pipelines.js";
import { pruneEvents, stepStore } from "./steps.js";
import { inClaimOrder, Tables } from "./tables.js";
import { waitingGroups } from "./waiting-groups.js";

export interface MemoryOptions {
  /** Milliseconds since 1970. Default: the real time. */
  now?: () => number;
}

function claimJobs(tables: Tables, request: ClaimRequest): Claim[] {
  const { queues, names, minPriority = -Infinity, maxPriority = Infinity, forcedLatency, skipCursors } = request;
  const now = tables.now();
  const claimable = (job: StoredJob) =>
    queues.includes(job.queue) &&
    !tables.paused.has(job.queue) &&
    names.includes(job.route ?? job.name) &&
    job.priority >= minPriority &&
    job.priority <= maxPriority &&
    (!forcedLatency || job.runAt <= now - forcedLatency) &&
    !skipCursors?.some(({ queue, prefix }) => job.queue === queue && job.settings.cursor?.startsWith(prefix)) &&
    (job.expiresAt ?? Infinity) > now;
  let room = request.maxBytes ?? Infinity;
  return inClaimOrder(tables.jobs.live("stage", "ready").filter(claimable), request.limit).flatMap((job) => {
    if (room <= 0) return [];
    room -= Buffer.byteLength(job.payload);
    const claimed = claimJob(job, request, now);
    tables.jobs.put(claimed);
    if (job.pipelineId !== null) markInProgress(tables, job.pipelineId);
    return { ...claimed };
  });
}

const earliest = (times: (number | null)[]) =>
  times.reduce((first, time) => (time === null || (first !== null && first < time) ? first : time), null);

/** A complete backend that keeps everything in this process. Several clients may share one. */
export function memory({ now = Date.now }: MemoryOptions = {}): Backend {
  const tables = new Tables(now);
  const schedules = new Map<string, Schedule>();
  const inbox = new Map<string, Map<string, InboxRow>>();
  // Leases run on real time, so that moving the clock forward a day does not kill the workers.
  const workers = new Map<string, Omit<WorkerRecord, "expiresAt"> & { deadline: number }>();

  function fenced<Ref extends ClaimRef>(claims: Ref[], decide: (job: StoredJob, claim: Ref) => Change) {
    return claims.map((claim) => {
      const job = tables.claimed(claim);
      const change = job && decide(job, claim);
      if (change) tables.apply([change]);
      return change;
    });
  }

  function settle(outcomes: Outcome[]): boolean[] {
    return fenced(outcomes, (job, outcome) => {
      if (outcome.kind === "complete" && outcome.sequel) storeSequel(tables, outcome.sequel);
      return settleJob(job, outcome, now());
    }).map(Boolean);
  }

  const byIds = (ids: string[]) => ids.toSorted(compareIds).flatMap((id) => tables.jobs.get(id) ?? []);

  return {
    name: "memory",
    migrate: async () => {},
    close: async () => {},
    apart(work) {
      return work(this);
    },
    now: async () => now(),
    subscribe(listener) {
      tables.listeners.add(listener);
      return () => tables.listeners.delete(listener);
    },

    create: async (jobs) => tables.create(jobs),
    createSync: (jobs) => tables.create(jobs),
    createSingleton: async (job, onConflict) =>
      tables.create([{ ...job, settings: { ...job.settings, onConflict } }])[0] as EnqueueResult,
    async createAndLock(job, owner) {
      const row = claimedRow(job, owner, now());
      return { ...row, id: tables.insert([row])[0] as string };
    },

    getAndLockNextAvailable: async (request) => claimJobs(tables, request),
    transferLock: async (claims, owner) =>
      fenced(claims, (job) => startJob(job, owner, now())).map((change) => change?.after?.token ?? null),
    settle: async (outcomes) => settle(outcomes),
    unlock: async (claims) => fenced(claims, (job) => releaseJob(job, now())).map(Boolean),
    clearLocks: async (owner) => tables.changeAll(tables.jobs.live("owner", owner), (job) => releaseJob(job, now())),
    setProgress: async (claim, progress) =>
      fenced([claim], (job) => ({ before: job, after: { ...job, progress } }))[0] !== undefined,
    claimsOf: async (owner) =>
      tables.jobs.live("owner", owner).map(({ id, token, cancelling }) => ({ id, token: token as string, cancelling })),

    async peek(inboxNames) {
      const wakes = [
        ...tables.jobs.live("waking").map((job) => job.wakeAt),
        ...tables.marks.map((mark) => mark.expiresAt),
        ...Array.from(tables.pauses.values(), ({ until }) => until),
      ];
      const scheduleAt = earliest([...schedules.values()].map((schedule) => schedule.nextAt));
      const at = now();
      return {
        now: at,
        admitAt: tables.nudges.length ? at : earliest(wakes),
        scheduleAt,
        turns: [...tables.turns.values()].some(({ place }) => place.startsWith(windowPrefix)),
        pauses: tables.pausesMade,
        roster: tables.roster?.digest ?? null,
        ...(inboxNames && { inbox: inboxNames.some((name) => inbox.has(name)) }),
      };
    },
    async admit(routine) {
      const { nudges, marks, roster } = tables;
      try {
        return routine(gateStore(tables));
      } catch (error) {
        // Admission decides from rows, so with its nudges back the next pass takes up whatever this one left.
        Object.assign(tables, { nudges, marks, roster });
        throw error;
      }
    },
    async readGates(routine) {
      const store = gateStore(tables);
      return routine({ ...store, waitingGroups: () => waitingGroups(tables, store.now) });
    },

    async heartbeat(id, lease, details) {
      const seenAt = now();
      const startedAt = workers.get(id)?.startedAt ?? seenAt;
      workers.set(id, { id, details, startedAt, seenAt, deadline: performance.now() + lease });
    },
    removeWorker: async (id) => void workers.delete(id),
    async listWorkers() {
      const lead = now() - performance.now();
      return [...workers.values()].map(({ deadline, ...worker }) => ({
        ...worker,
        expiresAt: Math.round(deadline + lead),
      }));
    },
    async recover(only) {
      for (const { id, deadline } of workers.values()) if (deadline <= performance.now()) workers.delete(id);
      const isOrphan = ({ owner }: { owner: string | null }) =>
        owner !== null && (only ?? owner) === owner && !workers.has(owner);
      for (const notice of tables.notices) if (isOrphan(notice)) notice.owner = null;
      return tables.changeAll(tables.jobs.where(isOrphan), (job) => crashJob(job, now()));
    },
    async takeFailures({ owner, token, doubted, queues, names, limit }) {
      const free = [...tables.notices]
        .filter(({ queue, name }) => queues.includes(queue) && names.includes(name))
        .filter((notice) => notice.owner === null || doubted.includes(notice.token as string));
      return noticesToTake(free.slice(0, limit)).map((notice) => {
        Object.assign(notice, { owner, token, takes: notice.takes + 1 });
        return { id: notice.id, takes: notice.takes };
      });
    },
    async removeFailures(refs) {
      const wanted = new Set(refs.map(({ id, token }) => `${id} ${token}`));
      for (const notice of tables.notices)
        if (wanted.has(`${notice.id} ${notice.token}`)) tables.notices.delete(notice);
    },

    administer: async (ids, action) => ({
      changed: tables.changeAll(byIds(ids), (job) => administerJob(job, action, now())),
      busy: [],
    }),
    retry: async (ids) => tables.retriable(ids).filter((job) => tables.retry(job)).length,
    edit: async (id, edit) => tables.changeAll(byIds([id]), (job) => editJob(job, edit, now())) > 0,
    async setPaused(queue, paused) {
      tables.paused[paused ? "add" : "delete"](queue);
      tables.announce([{ kind: "queue", key: queue }]);
      tables.hint("ready");
    },
    async setLimit(key, limit, tenant) {
      if (limit === null) tables.limits.delete(key);
      else tables.limits.set(key, { limit, ...(tenant !== undefined && { tenant }) });
      tables.announce([{ kind: "limit", key }]);
    },
    async prune() {
      const at = now();
      for (const notice of tables.notices)
        if (!notice.takes && notice.at <= at - noticeKept) tables.notices.delete(notice);
      const awaited = new Set([...tables.notices].map(({ id }) => id));
      const stale = tables.jobs.where(({ id, removeAt }) => (removeAt ?? Infinity) <= at && !awaited.has(id));
      tables.apply(stale.map((job) => forgetting(job)));
      pruneEvents(tables, at);
      for (const { key, expiresAt } of tables.usedKeys.values()) if (expiresAt <= at) tables.usedKeys.delete(key);
      prunePipelines(tables, awaited);
      pruneHistory(tables, at);
      return false;
    },

    ...inspection(tables),
    activity: activityStore(tables),
    locks: lockStore(tables),
    schedules: scheduleStore(tables, schedules),
    pipelines: pipelineStore(tables),
    lines: lineStore(tables),
    pauses: pauseStore(tables),
    steps: stepStore(tables),
    history: historyStore(tables),
    search: searchStore(tables),
    operations: operations(tables),
    idempotency: true,
    impatience: true,
    inbox: inboxStore(tables, inbox),
  };
}
