import type { Fairness, Stage } from "../../backend/job.js";
import type { Backlog, LineChanges, LineGateStore, LineStore } from "../../backend/lines.js";
import { linePrefix } from "../../policy/lines.js";
import { admittedStages, unclaimedStages } from "../../policy/stages.js";
import type { Flow } from "../../support/flow.js";
import { type Db, driven, startingWith } from "../db.js";
import { eachMatch } from "../inspection/matching.js";
import { stateRow } from "../state.js";
import type { Transactions } from "../transactions.js";
import { turnGates, writeTurns } from "./turns.js";

export const firstInLines = (db: Db, line: string[], stage: Stage, limit: number) =>
  db.find("jobs", {
    index: "by_line",
    where: { line, stage },
    per: "line",
    limit,
    fields: ["id", "line", "priority", "orderAt"],
  });

export function countHolders(stages: Stage[]) {
  const running = stages.filter((stage) => stage === "running").length;
  return { admitted: stages.length - running, running };
}

const stakesIn = (db: Db, place: string) => db.find("stakes", { index: "by_place", where: { place } });

/** Of all keys, only a tenant's starts as lines do. */
function* linesOf(db: Db, key: string): Flow<string[]> {
  if (key.startsWith(linePrefix)) return yield* db.values("job_lines", "name", { where: { name: startingWith(key) } });
  return (yield* stakesIn(db, key)).map(({ line }) => line);
}

function* lineUsage(db: Db, keys: string[]) {
  const usages = [];
  for (const key of keys) {
    const where = { line: yield* linesOf(db, key), stage: admittedStages };
    const holders = countHolders(yield* db.values("jobs", "stage", { index: "by_line", where }));
    usages.push({ key, ...holders, reserved: (yield* stakesIn(db, key)).filter(({ reserves }) => reserves).length });
  }
  return usages;
}

function* readyAt(db: Db, places: string[]) {
  const ready = [];
  for (const place of places) {
    const where = { line: (yield* stakesIn(db, place)).map(({ line }) => line), stage: "ready" };
    for (const { route, name, priority, orderAt } of yield* db.jobs("jobs", { index: "by_line", where }))
      ready.push({ place, route: route ?? name, priority, count: 1, last: orderAt });
  }
  return ready;
}

function* write(db: Db, changes: LineChanges): Flow<void> {
  yield* db.put("job_lines", changes.lines);
  yield* db.put("stakes", changes.stakes);
  yield* db.delete("job_lines", { name: changes.removedLines });
  yield* db.delete("stakes", { name: changes.removedStakes });
  yield* writeTurns(db, changes);
  if (changes.lastTurn !== undefined) yield* db.put("state", [stateRow("turn", changes.lastTurn)]);
}

const readLines = (db: Db, name: string[]) => db.find("job_lines", { where: { name } });

export const lineGates = (db: Db): LineGateStore => ({
  state: driven(function* () {
    const { values } = yield* db.firsts([
      ["job_lines", "name", { descending: true }],
      ["limits", "name", { where: { name: startingWith(linePrefix) } }],
      ["state", "amount", { where: { name: "turn" } }],
    ]);
    return { inUse: values[0] !== null, limitsTenants: values[1] !== null, lastTurn: Number(values[2]) };
  }),
  get: driven((names) => readLines(db, names)),
  sample: driven((line) =>
    db.jobs("jobs", { index: "by_line", where: { line, stage: "concurrency" }, per: "line", limit: 1 }),
  ),
  waiters: driven((names, limit) => firstInLines(db, names, "concurrency", limit)),
  inParties: driven((party, limit, route) =>
    db.find("job_lines", { index: "by_party", where: { party, route }, per: "party", limit }),
  ),
  usage: driven((keys) => db.shortcuts.lineUsage?.(keys) ?? lineUsage(db, keys)),
  reservers: driven(function* (place) {
    const names = yield* db.values("stakes", "line", { index: place && "by_place", where: { place, reserves: true } });
    return yield* readLines(db, [...new Set(names)]);
  }),
  readyOfKey: driven(function* (key, limit) {
    return yield* db.values("jobs", "id", {
      index: "by_line",
      where: { line: yield* linesOf(db, key), stage: "ready" },
      limit,
    });
  }),
  readyAt: driven((places) => db.shortcuts.readyAt?.(places) ?? readyAt(db, places)),
  lightest: driven(function* (queue) {
    const where = { queue, weight: { gt: 0 } };
    const lines = yield* db.find("job_lines", {
      index: "by_weight",
      where,
      per: "queue",
      limit: 1,
      fields: ["queue", "weight"],
    });
    return lines as { queue: string; weight: number }[];
  }),
  readyBehind: driven(function* (queue, priority, offset) {
    const where = { stage: "ready", queue, priority };
    return (yield* db.values("jobs", "orderAt", { index: "by_stage", where, offset, limit: 1 }))[0] ?? null;
  }),
  write: driven((changes) => write(db, changes)),
  ...turnGates(db),
});

/** A job in one of these counts in its tenant's backlog. At `time`, it does once it is due. */
export const backlogStages = unclaimedStages.filter((stage) => stage !== "held");

export const lineStore = (run: Transactions): LineStore => ({
  get: async (name) => (await run.read("lookup", (db) => readLines(db, [name])))[0] ?? null,

  backlogs: ({ tenant, queue, limit }) =>
    run.read("report", function* (db) {
      const [now, backlogs] = [yield* db.now(), new Map<Fairness["tenant"], Backlog>()];
      yield* eachMatch(db, { tenant, queue, stages: backlogStages }, ({ settings: { fairness }, stage, runAt }) => {
        if (!fairness || (stage === "time" && runAt > now)) return;
        const { count = 0, oldestRunAt = runAt } = backlogs.get(fairness.tenant) ?? {};
        backlogs.set(fairness.tenant, { fairness, count: count + 1, oldestRunAt: Math.min(oldestRunAt, runAt) });
      });
      return [...backlogs.values()].sort((a, b) => b.count - a.count).slice(0, limit);
    }),
});
