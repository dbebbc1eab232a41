// Runs measurements one at a time, each in a new process on a new database. See README.md.
import { fork } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { startServer } from "../scripts/servers/index.js";
import { readOptions } from "./lib/options.js";
import { installPeers, rerunUnderNewerNode } from "./lib/setup.js";
import { peers } from "./peers/index.js";
import { markdown } from "./report/markdown.js";
import { summarise } from "./report/summary.js";
import { workloads } from "./workloads/index.js";

const options = readOptions();
if (Number.parseInt(process.versions.node, 10) < 22) rerunUnderNewerNode(options.node);
installPeers();

const invocation = new Date().toISOString();
const machine = `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.versions.node}`;
const secondsSince = (start) => Math.round((performance.now() - start) / 100) / 10;

async function measure(spec) {
  const child = fork(new URL("lib/measure.js", import.meta.url), { timeout: 20 * 60_000 });
  let result = { problems: ["the measurement crashed or timed out"] };
  child.on("message", (message) => {
    result = message;
  });
  child.send(spec);
  await once(child, "close");
  return result;
}

/** Peers take turns within each round, so that a drift in the machine's speed touches them all alike. */
function measurementsOn(database) {
  return options.workloads.flatMap((workload) => {
    const { compared, against, keyed, databases, runs = 1 } = workloads[workload];
    if (databases && !databases.includes(database)) return [];
    const entrants = options.peers.filter((name) => {
      const peer = peers[name];
      if (peer.workloads) return peer.workloads.includes(workload) && (peer.database ?? database) === database;
      const suits = against?.includes(name) ?? (compared && !peer.stepsOnly && (keyed ? peer.keys : !peer.keyedOnly));
      return name === "strandwork" || (suits && peer.database === database);
    });
    return Array.from({ length: options.runs ?? runs }, () => entrants.map((peer) => ({ workload, peer }))).flat();
  });
}

async function serverFor(database) {
  const url = process.env[`STRANDWORK_${database.toUpperCase()}_URL`];
  return url || database === "sqlite" ? { url } : startServer(database, { durable: true });
}

const results = [];
for (const database of options.databases) {
  const planned = measurementsOn(database);
  if (!planned.length) continue;
  const server = await serverFor(database);
  try {
    for (const { workload, peer } of planned) {
      const start = performance.now();
      const { scale } = options;
      const spec = { workload, database, peer, tuning: peers[peer].tuning, scale };
      // Strandwork always runs to the end, so that every one of its jobs is checked.
      const isOwn = peers[peer].module === "strandwork";
      const cap = isOwn ? 15 * 60_000 : options.cap * 1000;
      const outcome = await measure({ ...spec, cap, serverUrl: server.url });
      const result = { invocation, machine, ...spec, ...outcome, took: secondsSince(start) };
      results.push(result);
      appendFileSync(options.out, `${JSON.stringify(result)}\n`);
      const figures = Object.entries(result.metrics ?? {}).map(([name, value]) => `${name}=${value}`);
      const notes = [...(result.capped ? ["capped"] : []), ...result.problems].map((note) => `[${note}]`);
      console.log(`${result.took} s`.padStart(8), database, workload, peer, ...figures, ...notes);
      if (result.problems.length && (isOwn || !result.metrics)) process.exitCode = 1;
    }
  } finally {
    await server.stop?.();
  }
}
console.log(`\n${markdown(summarise(results), { brief: true })}\n${secondsSince(0)} s in all`);
