// A worker process. It notes every start, in a byte a job so that its own memory stays out of the figures.
import { EventEmitter, once } from "node:events";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { openQueue } from "../peers/index.js";
import { now, repeat } from "./numbers.js";

const send = (type, value) => process.send({ type, value });
const progress = { started: 0, stored: 0, storedAt: 0 };
const faults = { outOfOrder: 0, overlaps: 0, errors: 0 };
const keys = new Map();
const starts = new EventEmitter();
const hold = Promise.withResolvers();
let runs = new Uint8Array(1024);
let options, queue, expected, starting;

const report = () => send("progress", { ...progress, rss: process.memoryUsage.rss() });

async function runKeyed(id, key) {
  if (!keys.has(key)) keys.set(key, { highest: -1, running: 0 });
  const state = keys.get(key);
  if (id < state.highest) faults.outOfOrder++;
  if (state.running++) faults.overlaps++;
  state.highest = Math.max(state.highest, id);
  // A keyed job must last a while for an overlap to show.
  if (key === options.holdKey) await Promise.all([send("holding"), hold.promise]);
  else await (options.brief ? nextTurn() : sleep(1));
  state.running--;
}

async function handler({ id, key }) {
  if (options.echo && id >= (options.echoFrom ?? 0)) starts.emit("start", now());
  while (id >= runs.length) runs = Buffer.concat([runs], runs.length * 2);
  progress.firstAt ??= now();
  if (runs[id]++ === 0 && (++progress.started === expected || progress.started === 1)) report();
  // A synchronous SQLite worker can starve the event loop. Past the cap, let the order to finish in.
  if (now() > progress.firstAt + options.cap) await sleep(1);
  if (key !== undefined) await runKeyed(id, key);
  if (options.ms) await sleep(options.ms);
}

const listeners = {
  onStored() {
    progress.stored++;
    progress.storedAt = now();
  },
  onError(error) {
    if (faults.errors++ === 0) console.error(error);
  },
};

const commands = {
  async open(given) {
    options = given;
    queue = await openQueue({ ...options, role: "worker", ...listeners });
    starts.on("start", (at) => send("start", at));
    setInterval(report, options.reportEvery ?? 25);
  },
  async work({ expect }) {
    expected = expect;
    starting = queue.work(handler);
    await starting;
  },
  pause: () => starting.then(queue.pause).then(report),
  forgetFirst() {
    progress.firstAt = undefined;
    report();
  },
  statements: () => queue.statements(),
  /** Enqueues these jobs from this process, and gives how long each took to start. */
  latencies: (jobs) =>
    repeat(jobs.length, async () => {
      await sleep(10 + Math.random() * 10);
      const start = now();
      const [[at]] = await Promise.all([once(starts, "start"), queue.enqueue(jobs.shift())]);
      return at - start;
    }),
  async finish() {
    await starting;
    const closing = queue.close().then(() => true);
    hold.resolve();
    const stopped = await Promise.race([closing, sleep(10_000, false)]);
    return { ...faults, runs, stopped };
  },
};

process.on("disconnect", () => process.exit());
process.on("message", async ({ type, value }) => send(type, await commands[type](value)));
