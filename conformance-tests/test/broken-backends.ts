import { randomUUID } from "node:crypto";
import { admit } from "@strandwork/core/internal";

// Each takes a sound backend and gives one with a single fault. `caughtBy` is part of the name of the case that must fail.
const each = (items, call) => items.reduce(async (done, item) => [...(await done), await call(item)], []);
const find = async (backend, id) => (await backend.findJobs({ ids: [id] }, { limit: 1 }))[0];
const withCurrentToken = async (backend, claim) => ({
  ...claim,
  token: (await find(backend, claim.id))?.token ?? claim.token,
});
const unfenced = (backend, claims) => each(claims, (claim) => withCurrentToken(backend, claim));

const creating = (change) => (backend) => ({
  create: (jobs) => backend.create(jobs.map((job) => ({ ...job, ...change(job) }))),
  createSingleton: (job, onConflict) => backend.createSingleton({ ...job, ...change(job) }, onConflict),
});
const claiming = (change) => (backend) => ({
  getAndLockNextAvailable: (request) => backend.getAndLockNextAvailable({ ...request, ...change(request) }),
});
const settling = (change) => (backend) => ({
  settle: (outcomes) => backend.settle(outcomes.map((outcome) => ({ ...outcome, ...change(outcome) }))),
});
const admitting = (change) => (backend) => ({
  admit: (routine) => backend.admit((store) => routine({ ...store, ...change(store) })),
});
const lining = (change) => admitting(({ lines }) => ({ lines: { ...lines, ...change(lines) } }));

export const brokenBackends = [
  {
    fault: "settles without fencing",
    caughtBy: "a stale token cannot complete a job",
    break: (backend) => ({ settle: async (outcomes) => backend.settle(await unfenced(backend, outcomes)) }),
  },
  {
    fault: "unlocks without fencing",
    caughtBy: "a stale token cannot unlock a job",
    break: (backend) => ({ unlock: async (claims) => backend.unlock(await unfenced(backend, claims)) }),
  },
  {
    fault: "stores progress without fencing",
    caughtBy: "a stale token cannot store progress",
    break: (backend) => ({
      setProgress: async (claim, progress) => backend.setProgress(await withCurrentToken(backend, claim), progress),
    }),
  },
  {
    fault: "commits an admission that has failed",
    caughtBy: "an admission that fails keeps the nudges that it took",
    break: (backend) => ({ admit: (routine) => backend.admit(async (store) => routine(store)) }),
  },
  {
    fault: "reports every outcome as accepted",
    caughtBy: "a batch of outcomes is answered one by one",
    break: (backend) => ({
      settle: async (outcomes) => ({ ...(await backend.settle(outcomes)), accepted: outcomes.map(() => true) }),
    }),
  },
  {
    fault: "reads the jobs to claim before it locks them",
    caughtBy: "competing claimers on separate connections never get the same job",
    break: (backend) => ({
      async getAndLockNextAvailable(request) {
        const seen = await backend.findJobs({ stages: ["ready"] }, request);
        await backend.getAndLockNextAvailable(request);
        return each(seen, ({ id }) => find(backend, id));
      },
    }),
  },
  {
    fault: "claims one job too many",
    caughtBy: "a claim never overruns its limit",
    break: claiming(({ limit }) => ({ limit: limit + 1 })),
  },
  {
    fault: "takes a priority bound of 0 for no bound",
    caughtBy: "0 is a bound",
    break: claiming(({ minPriority }) => ({ minPriority: minPriority || undefined })),
  },
  {
    fault: "ignores forcedLatency",
    caughtBy: "forcedLatency passes over",
    break: claiming(() => ({ forcedLatency: undefined })),
  },
  {
    fault: "claims from one queue after another",
    caughtBy: "claim order is priority",
    break: (backend) => ({
      async getAndLockNextAvailable({ queues, limit, ...request }) {
        const claims = [];
        for (const queue of queues) {
          claims.push(
            ...(await backend.getAndLockNextAvailable({ ...request, queues: [queue], limit: limit - claims.length })),
          );
        }
        return claims;
      },
    }),
  },
  {
    fault: "loses the nudges of a settlement",
    caughtBy: "no nudge is lost",
    break: (backend) => ({
      async settle(outcomes) {
        const settled = await backend.settle(outcomes);
        await backend.admit((store) => store.takeNudges(1000));
        return settled;
      },
    }),
  },
  {
    fault: "passes a strand on as it settles, ahead of a more urgent job",
    caughtBy: "may answer by a shortcut",
    break: (backend) => ({
      async settle(outcomes, request) {
        const { accepted } = await backend.settle(outcomes);
        if (!request) return { accepted, claims: [] };
        await admit(backend);
        const ready = await backend.findJobs({ stages: ["ready"] }, { limit: 100 });
        const priorities = ready.filter((job) => job.strand !== null).map((job) => job.priority);
        const claims = await each(priorities.sort((a, b) => a - b).slice(0, request.limit), (priority) =>
          backend.getAndLockNextAvailable({ ...request, minPriority: priority, maxPriority: priority }),
        );
        return { accepted, claims: claims.flat() };
      },
    }),
  },
  {
    fault: "lets several admissions run at once",
    caughtBy: "admission never runs on two connections at once",
    break: admitting((store) => ({ pausedQueues: async () => store.pausedQueues() })),
  },
  {
    fault: "folds the case of queues",
    caughtBy: "names, queues and tags that differ only in case",
    break: creating(({ queue }) => ({ queue: queue.toLowerCase() })),
  },
  {
    fault: "times delays by the client's clock",
    caughtBy: "go by the store's clock when the client's is ten minutes slow",
    break: creating(({ runAt, delay }) => ({ runAt: runAt ?? Date.now() + delay })),
  },
  {
    fault: "rounds times to the second",
    caughtBy: "kept to the millisecond",
    break: creating(({ runAt }) => ({ runAt: runAt && runAt - (runAt % 1000) })),
  },
  {
    fault: "commits a bulk insert in chunks",
    caughtBy: "a bulk insert is atomic: if its last job is refused",
    break: (backend) => ({
      async create(jobs) {
        const results = [];
        for (let i = 0; i < jobs.length; i += 1000) results.push(...(await backend.create(jobs.slice(i, i + 1000))));
        return results;
      },
    }),
  },
  {
    fault: "gives ids out of input order",
    caughtBy: "create gives rising ids in input order",
    break: (backend) => ({ create: async (jobs) => (await backend.create(jobs.toReversed())).reverse() }),
  },
  {
    fault: "sorts the keys of payloads, as a JSON column may",
    caughtBy: "payloads, progress and results come back exactly",
    break: creating(({ payload }) => ({
      payload: payload.startsWith("{")
        ? JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(payload)).sort(([a], [b]) => a.localeCompare(b))))
        : payload,
    })),
  },
  {
    fault: "cuts results at 64 KiB",
    caughtBy: "a result of exactly 1 MiB are stored whole",
    break: settling(({ result }) => ({ result: result?.slice(0, 2 ** 16) })),
  },
  {
    fault: "retries without the delay",
    caughtBy: "counts the attempt and waits for its delay",
    break: settling(() => ({ delay: 0 })),
  },
  {
    fault: "counts an attempt for a job that is given back",
    caughtBy: "unlock gives a job back in its old place, without using an attempt",
    break: (backend) => ({
      unlock: async (claims) =>
        (await backend.settle(claims.map((claim) => ({ ...claim, kind: "retry", delay: 0, error: {} })))).accepted,
    }),
  },
  {
    fault: "recovers the jobs of live workers",
    caughtBy: "recovery leaves the jobs of a live worker alone",
    break: (backend) => ({
      async recover(lost, owner) {
        await each(await backend.listWorkers(), ({ id }) => backend.removeWorker(id));
        return backend.recover(lost, owner);
      },
    }),
  },
  {
    fault: "blames a prefetched job for a crash",
    caughtBy: "recovery frees an orphaned prefetch without blaming it",
    break: claiming(() => ({ prefetch: false })),
  },
  {
    fault: "does not store when a suspended job is to wake",
    caughtBy: "a suspended job wakes at its until",
    break: settling(() => ({ until: undefined })),
  },
  {
    fault: "does not look, once a job is suspended, for an answer that came while it ran",
    caughtBy: "emitted between its wait and its suspension",
    break: (backend) => ({
      async settle(outcomes) {
        const settled = await backend.settle(outcomes);
        if (outcomes.some(({ suspension }) => suspension)) await backend.admit((store) => store.takeNudges(1000));
        return settled;
      },
    }),
  },
  {
    fault: "does not know a wait that it has stored already",
    caughtBy: "a repeated write of a wait makes no second child",
    break: ({ steps }) => {
      const renamed = (write) => ({ ...write, details: { ...write.details, wait: randomUUID() } });
      return { steps: { ...steps, write: (writes) => steps.write(writes.map(renamed)) } };
    },
  },
  {
    fault: "prunes every failed job",
    caughtBy: "prune deletes what has outlived its retention, and nothing else",
    break: (backend) => ({
      async prune() {
        await backend.administer(await backend.findIds({ stages: ["failed"] }, { limit: 1000 }), { kind: "destroy" });
        return backend.prune();
      },
    }),
  },
  {
    fault: "takes an empty list of ids for no filter",
    caughtBy: "an empty list matches none",
    break: (backend) => ({
      findJobs: (query, page) => backend.findJobs({ ...query, ids: query.ids?.length ? query.ids : undefined }, page),
    }),
  },
  {
    fault: "creates the jobs of inbox rows that another worker has moved",
    caughtBy: "an inbox row that is moved twice",
    break: (backend) => ({
      inbox: {
        ...backend.inbox,
        async move(entries, limits) {
          const left = await backend.inbox.read({ names: ["job"], except: [], limit: 100, maxBytes: 1000, limits });
          const gone = entries.filter(({ row }) => !left.some(({ id }) => id === row.id));
          await backend.create(gone.map(({ job }) => job));
          return backend.inbox.move(entries, limits);
        },
      },
    }),
  },
  {
    fault: "drops the inbox rows that are refused",
    caughtBy: "a bad inbox row becomes a failed job",
    break: (backend) => ({
      inbox: {
        ...backend.inbox,
        async move(entries, limits) {
          const outcome = await backend.inbox.move(entries, limits);
          await backend.administer(await backend.findIds({ stages: ["failed"] }, { limit: 100 }), { kind: "destroy" });
          return outcome;
        },
      },
    }),
  },
  {
    fault: "folds the case of keys",
    caughtBy: "keys that differ only in case",
    break: creating(({ strand }) => ({ strand: strand?.toLowerCase() ?? null })),
  },
  {
    fault: "trims trailing spaces from keys, as a padded collation does",
    caughtBy: "trailing space or emoji are distinct at every gate",
    break: creating(({ singleton }) => ({ singleton: singleton?.trimEnd() ?? null })),
  },
  {
    fault: "overruns a limit by not counting running jobs",
    caughtBy: "performLimit holds across job names",
    break: admitting((store) => ({ usage: (keys) => store.usage(keys).map((usage) => ({ ...usage, running: 0 })) })),
  },
  {
    fault: "forgets the starts under a throttle",
    caughtBy: "performThrottle allows N starts in any window",
    break: admitting((store) => ({ usage: (keys) => store.usage(keys).map((usage) => ({ ...usage, starts: 0 })) })),
  },
  {
    fault: "does not store whose turn it is",
    caughtBy: "under a limit that the tenants share",
    break: lining((lines) => ({
      write: (changes) => lines.write({ ...changes, turns: changes.turns.map((turn) => ({ ...turn, turn: 0 })) }),
    })),
  },
  {
    fault: "loses the weights of lines",
    caughtBy: "shares are within 10% of the weights when they are small",
    break: lining((lines) => ({
      write: (changes) => lines.write({ ...changes, lines: changes.lines.map((line) => ({ ...line, weight: 1000 })) }),
    })),
  },
  {
    fault: "does not count a job with several keys under each",
    caughtBy: "several keys are taken all or none",
    break: lining(() => ({ usage: () => [] })),
  },
  {
    fault: "keeps the lines of tenants that have no jobs",
    caughtBy: "one tenant alone fills every slot",
    break: lining((lines) => ({ write: (changes) => lines.write({ ...changes, removedLines: [] }) })),
  },
  {
    fault: "admits the jobs of a paused key",
    caughtBy: "a paused key starts nothing",
    break: admitting((store) => ({ limits: (keys) => store.limits(keys).filter(({ limit }) => limit > 0) })),
  },
  {
    fault: "lets a shorter pause replace a longer one",
    caughtBy: "a pause is never shortened",
    break: ({ pauses }) => ({
      pauses: { ...pauses, add: (key, duration) => pauses.remove(key).then(() => pauses.add(key, duration)) },
    }),
  },
  {
    fault: "never lets an idempotency key lapse",
    caughtBy: "an idempotency key outlives its job",
    break: creating(({ idempotency }) => ({ idempotency: idempotency && { ...idempotency, window: 2 ** 40 } })),
  },
  {
    fault: "folds the case of idempotency keys",
    caughtBy: "enqueueMany drops a repeated idempotency key",
    break: creating(({ idempotency }) => ({
      idempotency: idempotency && { ...idempotency, key: idempotency.key.toLowerCase() },
    })),
  },
  {
    fault: "lets an expired holder release its successor's lock",
    caughtBy: "an expired holder can neither renew nor release",
    break: ({ locks }) => ({ locks: { ...locks, release: (name) => locks.release(name, null) } }),
  },
];
