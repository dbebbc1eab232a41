import { canStepClock } from "./clock.js";
import { fileOf } from "./effects.js";
import { now, sleep } from "./time.js";
import { staysLocked } from "./write-lock.js";

/*
 * A fault is given `{ cluster, load, server, place, random }`, and ends only when the cluster has got over it, so that
 * a later SIGKILL cannot hide a worker that hangs. It gives the `delay` that it caused others, if it measures one.
 */

class NoRecovery extends Error {}

async function expectTo(what, happens) {
  if (!(await happens)) throw new NoRecovery(`waited in vain for ${what}`);
}

const inTime = ({ cluster }, promise) =>
  Promise.race([promise.then(() => true), sleep(cluster.patience, false, { ref: false })]);

/** How long until the victim's jobs are free, and the other workers have admitted and run a new one. */
async function takeover({ cluster, load, place }) {
  const since = now();
  const freed = async () => !(await cluster.observer.backend.claimsOf(place.worker.id)).length;
  await expectTo("the victim's jobs to be freed", cluster.until(freed));
  await expectTo("the other workers to run a job", load.probe("default"));
  return { delay: now() - since };
}

const resumption = ({ load }, places) =>
  Promise.all(places.map(({ queue }) => expectTo(`the worker of ${queue} to run a job`, load.probe(queue))));

/** Few jobs of the load are undone, so it adds some until the victim has got one. */
async function dooming({ load, cluster }, reached) {
  const hasReached = reached.then(() => true);
  return cluster.until(() => load.doom().then(() => Promise.race([hasReached, sleep(100)])));
}

function reach(scene, point) {
  const { worker, proxy } = scene.place;
  if (point === undefined) return undefined;
  const reached = point === "commit" ? proxy.lose("request", { silently: true }) : worker.blockAt(point);
  return expectTo(`the victim to reach its next ${point}`, (point.includes("undo") ? dooming : inTime)(scene, reached));
}

const kill = (point) => async (scene) => {
  const { cluster, place } = scene;
  await reach(scene, point);
  await place.worker.kill();
  const dead = { ...place };
  const [outcome] = await Promise.all([takeover({ ...scene, place: dead }), cluster.fill(place)]);
  return outcome;
};

/** The victim stays out for longer than its lease, and until the others have done without it. */
const suspend = (point, frozen) => async (scene) => {
  const { cluster, place } = scene;
  const { worker } = place;
  await reach(scene, point);
  if (frozen) worker.freeze();
  const since = now();
  const pastLease = sleep(cluster.lease * 1.2);
  try {
    // SQLite cannot take the write lock from a process that is alive, so no one can take over.
    const file = fileOf(cluster.url);
    if (file && (await staysLocked(file, cluster.lease))) return { heldWriteLock: true };
    await takeover(scene);
    return { delay: now() - since };
  } finally {
    await pastLease;
    if (frozen) worker.thaw();
    if (point && point !== "commit") worker.unblock();
    await resumption(scene, [place]);
  }
};

async function stop(scene) {
  const { cluster, place } = scene;
  const exited = place.worker.stop();
  await expectTo("the victim to stop", inTime(scene, exited));
  if ((await exited) !== 0) cluster.record({ type: "died", status: await exited, stderr: place.worker.stderr });
  await cluster.fill(place);
}

async function killAll(scene) {
  const { cluster } = scene;
  await Promise.all(cluster.places.map((place) => place.worker.kill()));
  await Promise.all(cluster.places.map((place) => cluster.fill(place)));
  await resumption(scene, cluster.places);
}

async function crashDatabase(scene) {
  const { cluster, random, server } = scene;
  await server.crash();
  await sleep(random.below(cluster.lease * 1.5));
  await server.restart();
  await resumption(scene, cluster.places);
}

/** The workers first reach the new primary while it is still read-only. */
async function failOver(scene) {
  const { cluster, random, server } = scene;
  await server.crash();
  cluster.moveTo(server.standbyUrl);
  const away = sleep(cluster.lease * random.pick([0.2, 0.6, 1.3]));
  await expectTo("a worker to reach the read-only node", inTime(scene, scene.place.worker.refusal()));
  await away;
  await server.promote();
  await resumption(scene, cluster.places);
}

/** Further than a lease, so that every worker looks lost and then every heartbeat lies in the future. */
async function stepClock(scene) {
  const { cluster, random, server } = scene;
  await server.clock.step(Math.ceil((cluster.lease * (1.5 + random.below(2))) / 1000));
  await sleep(cluster.lease / 2);
  await resumption(scene, cluster.places);
  await server.clock.step(0);
  await resumption(scene, cluster.places);
}

const proxiesOf = (cluster) => [cluster.producerProxy, ...cluster.places.map((place) => place.proxy)];

async function cut(scene) {
  for (const proxy of proxiesOf(scene.cluster)) proxy.cut();
  await resumption(scene, scene.cluster.places);
}

async function delay(scene) {
  const { cluster, place, random } = scene;
  place.proxy.delay(cluster.lease * random.pick([0.05, 0.2, 0.6]));
  await sleep(cluster.lease * 1.5);
  place.proxy.delay(0);
  await resumption(scene, [place]);
}

async function silence(scene) {
  scene.place.proxy.silence();
  await resumption(scene, [scene.place]);
}

const loseCommits = (what, times, silently) => async (scene) => {
  const lose = async (proxy) => {
    for (let i = 0; i < times; i++) await expectTo("a commit", inTime(scene, proxy.lose(what, { silently })));
  };
  await Promise.all([scene.place.proxy, scene.cluster.producerProxy].map(lose));
  await resumption(scene, [scene.place]);
};

const ofProcesses = {
  kill: kill(),
  "kill in a transaction": kill("transaction"),
  "kill in admission": kill("admission"),
  "kill in a step": kill("step"),
  "kill between steps": kill("gap between steps"),
  "kill in a step's transaction": kill("step's transaction"),
  "kill in an undo": kill("undo"),
  "kill between undos": kill("gap between undos"),
  "kill in an undo's transaction": kill("undo's transaction"),
  "kill all": killAll,
  stop,
  freeze: suspend(undefined, true),
  "freeze in a transaction": suspend("transaction", true),
  "freeze in admission": suspend("admission", true),
  "freeze in a step": suspend("step", true),
  "freeze between steps": suspend("gap between steps", true),
  "freeze in a step's transaction": suspend("step's transaction", true),
  "freeze between undos": suspend("gap between undos", true),
  "freeze in an undo's transaction": suspend("undo's transaction", true),
  "block the event loop": suspend("handler", false),
};

const ofServers = {
  "freeze before a commit": suspend("commit", true),
  "crash the database": crashDatabase,
  "cut connections": cut,
  "delay connections": delay,
  "silence connections": silence,
  "cut before a commit": loseCommits("request", 3, false),
  "cut a commit's reply": loseCommits("reply", 3, false),
  "silence a commit's reply": loseCommits("reply", 1, true),
};

/** `replicated`: the server is one of a cluster. */
export function faultsFor(database, { replicated = false } = {}) {
  if (database === "sqlite") return ofProcesses;
  return {
    ...ofProcesses,
    ...ofServers,
    ...(replicated && { "fail over": failOver }),
    ...(canStepClock(database) && { "step the database's clock": stepClock }),
  };
}

/** Runs one fault, and gives its entry in the history. */
export async function inflict(name, fault, scene) {
  const at = now();
  const outcome = await fault(scene).catch((error) => {
    if (error instanceof NoRecovery) return { unresolved: error.message };
    throw error;
  });
  return { type: "fault", name, at, took: now() - at, ...outcome };
}
