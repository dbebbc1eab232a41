import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { check } from "./checker.js";
import { faultsFor } from "./faults.js";
import { summarise } from "./summary.js";
import { now } from "./time.js";
import { runTrial } from "./trial.js";

const known = ["postgres", "mysql", "mariadb", "sqlite"];
const numbers = { seed: 1, jobs: 200_000, faults: 100, rate: 500, workers: 3, lease: 3000, leases: 2 };

const usage = `Usage: node test/faults/soak.js [options]
  --databases LIST  some of ${known} (default: all)
  --seed N          decides the load and the faults (${numbers.seed})
  --jobs N          go on until this many jobs are acknowledged (${numbers.jobs})
  --faults N        and until there have been this many faults (${numbers.faults})
  --rate N          jobs enqueued a second, at most (${numbers.rate})
  --workers N       worker processes, at least 2 (${numbers.workers})
  --lease MS        their lease (${numbers.lease})
  --leases N        how many leases a lost worker may delay the others by (${numbers.leases})
  --replicated      a cluster that fails over, in place of one server (postgres and mariadb)
  --only NAME       only this kind of fault; may be repeated`;

function readOptions() {
  const strings = Object.fromEntries(["databases", ...Object.keys(numbers)].map((name) => [name, { type: "string" }]));
  const { values } = parseArgs({
    options: {
      ...strings,
      only: { type: "string", multiple: true },
      replicated: { type: "boolean" },
      help: { type: "boolean" },
    },
  });
  const options = { ...values, databases: values.databases?.split(",") ?? known };
  for (const [name, fallback] of Object.entries(numbers)) {
    options[name] = Number(values[name] ?? fallback);
    if (!(options[name] > 0)) throw new Error(`--${name} must be a positive number`);
  }
  if (options.workers < 2) throw new Error("--workers must be at least 2, so that one can take over from another");
  for (const database of options.databases) {
    if (!known.includes(database)) throw new Error(`Unknown database "${database}"`);
    if (options.replicated && !["postgres", "mariadb"].includes(database))
      throw new Error(`--replicated cannot go with ${database}`);
    const kinds = Object.keys(faultsFor(database, options));
    const unknown = options.only?.find((name) => !kinds.includes(name));
    if (unknown !== undefined) throw new Error(`${database} has no fault "${unknown}", only: ${kinds.join(", ")}`);
  }
  return options;
}

async function soak(database, options) {
  const folder = await mkdtemp(join(tmpdir(), `strandwork-soak-${database}-`));
  const onFault = ({ name, took, delay, heldWriteLock, unresolved }, count, jobs) => {
    const note = unresolved ?? (heldWriteLock ? "held the write lock" : delay && `takeover ${Math.round(delay)} ms`);
    console.error(
      `${database}: ${jobs} jobs, fault ${count}: ${name}, ${Math.round(took)} ms${note ? `, ${note}` : ""}`,
    );
  };
  const began = now();
  const history = await runTrial({ ...options, database, folder, onFault });
  const seconds = Math.round((now() - began) / 1000);
  const found = Object.entries(check(history, { longestDelay: options.lease * options.leases }));
  const violations = Object.fromEntries(
    found.map(([name, all]) => [name, { count: all.length, first: all.slice(0, 10) }]),
  );
  const { seed, lease } = options;
  const report = { database, version: history.version, seed, lease, seconds, ...summarise(history), violations };
  console.log(JSON.stringify(report, null, 2));
  if (!found.length) return rm(folder, { recursive: true });
  // The rest of the history is in the journals, and can be too large for one text.
  const { jobs, pipelines, effects } = history;
  await writeFile(join(folder, "stored.json"), JSON.stringify({ jobs, pipelines, effects }));
  console.error(`${database}: FAILED. The journals, and what the database held, are in ${folder}`);
  process.exitCode = 1;
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${error.message}\n\n${usage}`);
  process.exit(2);
}
// Exiting, unlike dying of the signal, ends the worker processes that are frozen.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));
if (options.help) console.log(usage);
else for (const database of options.databases) await soak(database, options);
