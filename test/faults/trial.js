import { join } from "node:path";
import { startServer } from "../../scripts/servers/index.js";
import { startReplicated } from "../../scripts/servers/replicated.js";
import { canStepClock, createClock } from "./clock.js";
import { Cluster } from "./cluster.js";
import { faultsFor, inflict } from "./faults.js";
import { readHistory } from "./history.js";
import { Load } from "./load.js";
import { seeded } from "./random.js";
import { sleep } from "./time.js";

/** Every kind of fault once, in a seeded order, again and again. */
function* deal(faults, random) {
  for (;;) yield* random.shuffled(faults);
}

async function torment(cluster, server, { database, replicated, seed, jobs, faults, rate, only, onFault }) {
  const load = new Load(cluster, seeded(seed, "load"));
  const random = seeded(seed, "faults");
  const kinds = Object.entries(faultsFor(database, { replicated })).filter(([name]) => only?.includes(name) ?? true);
  const done = new AbortController();

  async function strike() {
    let count = 0;
    for (const [name, fault] of deal(kinds, random)) {
      if (done.signal.aborted || (count >= faults && load.acknowledged >= jobs)) return;
      await sleep(100 + random.below(300));
      const entry = await inflict(name, fault, { cluster, load, server, random, place: random.pick(cluster.places) });
      cluster.record(entry);
      count++;
      onFault?.(entry, count, load.acknowledged);
      if (entry.unresolved) return;
    }
  }

  const ends = await Promise.allSettled(
    [load.run(rate, done.signal), strike()].map((p) => p.finally(() => done.abort())),
  );
  for (const { reason } of ends) if (reason) throw reason;
}

async function startDatabase({ database, replicated }) {
  const clock = canStepClock(database) ? createClock() : undefined;
  const start = replicated ? startReplicated : startServer;
  return Object.assign(await start(database, { durable: true, clockFile: clock?.file }), { clock });
}

/**
 * Runs the load against a new durable database until there have been both `jobs` jobs and `faults` faults, lets the
 * workers finish, and gives the history. Journals, and a SQLite database, go into `folder`. `inspect` is
 * called with the server at the end.
 */
export async function runTrial(options) {
  const { database, folder, lease, replicated, workers = 3, patience = 90_000 } = options;
  const server = database === "sqlite" ? undefined : await startDatabase(options);
  const url = server?.url ?? `sqlite:${join(folder, "jobs.db")}`;
  const cluster = new Cluster({ url, moves: replicated, folder, lease, patience });
  try {
    await cluster.start(workers);
    await torment(cluster, server, options);
    await cluster.until(async () => !(await cluster.observer.backend.peek(["plain"])).inbox);
    await cluster.untilNone(() => cluster.unfinished());
    // The end of a pipeline is admission's work, and comes after that of its last job.
    await cluster.until(async () => (await cluster.observer.backend.peek()).admitAt === null);
    await Promise.all(cluster.places.map((place) => place.worker.kill()));
    await options.inspect?.(server);
    return { ...(await readHistory(cluster.observer, cluster.observerUrl, folder)), version: server?.version };
  } finally {
    await cluster.close();
    await server?.stop();
    server?.clock?.remove();
  }
}
