import {
  compareBytes,
  compareIds,
  dueAtOf,
  isClaimed,
  type Line,
  type LineFilter,
  type LineGateStore,
  type LineStore,
  linePrefix,
  type PauseStore,
  type Stage,
  type StoredJob,
  type Turn,
  windowPrefix,
} from "@strandwork/core/backend";
import { inClaimOrder, type Tables } from "./tables.js";

const isTenantKey = (key: string) => key.startsWith(linePrefix) && !key.startsWith(windowPrefix);

function groups<T>(items: Iterable<T>, keyOf: (item: T) => string | null): Map<string | null, T[]> {
  const found = new Map<string | null, T[]>();
  for (const item of items) found.get(keyOf(item))?.push(item) ?? found.set(keyOf(item), [item]);
  return found;
}

const byRank = (a: Line, b: Line) => a.rank - b.rank || a.runAt - b.runAt || compareIds(a.id, b.id);
const byTurn = (a: Turn, b: Turn) => a.priority - b.priority || a.turn - b.turn;

export function lineGates(tables: Tables): LineGateStore {
  const { lines, turns, stakes, jobs } = tables;
  const inStage = (line: string, stage: Stage) => jobs.live("keyAndStage", `${stage} ${line}`);
  const stakesIn = (place: string) => stakes.with(place);
  const linesOf = (place: string) =>
    isTenantKey(place)
      ? Array.from(lines.values(), ({ name }) => name).filter((name) => name.startsWith(place))
      : stakesIn(place).map(({ line }) => line);
  const staked = (place: string, stage: Stage) => linesOf(place).flatMap((line) => inStage(line, stage));
  function turnsFor(
    place: string,
    limit: number,
    { routes, minPriority = -Infinity, maxPriority = Infinity }: LineFilter,
  ) {
    const suitable: Turn[] = [];
    // It stops at the limit, because looking up the lines of every tenant that waits is what takes time.
    for (const turn of turns.with(place).sort(byTurn)) {
      if (suitable.length >= limit) break;
      if (turn.priority < minPriority || turn.priority > maxPriority) continue;
      if (lines.with(turn.party).some(({ route }) => routes.includes(route))) suitable.push(turn);
    }
    return suitable;
  }
  return {
    state: () => ({
      inUse: lines.size > 0,
      limitsTenants: [...tables.limits.keys(), ...tables.pauses.keys()].some(isTenantKey),
      lastTurn: tables.lastTurn,
    }),
    get: (names) => names.flatMap((name) => lines.get(name) ?? []),
    sample: (names) => names.flatMap((name) => inStage(name, "concurrency").slice(0, 1)),
    waiters: (names, limit) => names.flatMap((name) => inClaimOrder(inStage(name, "concurrency"), limit)),
    turns: (places, limit) => places.flatMap((place) => turns.with(place).sort(byTurn).slice(0, limit)),
    turnsFor,
    awaited: (places, filter) => places.filter((place) => turnsFor(place, 1, filter).length),
    inParties: (parties, limit, routes) =>
      parties.flatMap((party) =>
        lines
          .with(party)
          .filter(({ route }) => routes?.includes(route) ?? true)
          .sort(byRank)
          .slice(0, limit),
      ),
    usage: (keys) =>
      keys.map((key) => ({
        key,
        admitted: staked(key, "ready").length + staked(key, "prefetched").length,
        running: staked(key, "running").length,
        reserved: stakesIn(key).filter(({ reserves }) => reserves).length,
      })),
    reservers: (keys) =>
      (keys?.flatMap(stakesIn) ?? [...stakes.values()]).flatMap(
        ({ line, reserves }) => (reserves && lines.get(line)) || [],
      ),
    readyOfKey: (key, limit) => inClaimOrder(staked(key, "ready"), limit).map((job) => job.id),
    readyAt: (places) =>
      places.flatMap((place) =>
        staked(place, "ready").map(({ route, name, priority, runAt }) => ({
          place,
          route: route ?? name,
          priority,
          count: 1,
          last: runAt,
        })),
      ),
    lightest: (queues) =>
      queues.map((queue) => ({
        queue,
        weight: [...lines.values()].reduce(
          (least, line) => (line.queue === queue ? Math.min(least, line.weight ?? least) : least),
          Infinity,
        ),
      })),
    readyBehind: (queue, priority, ahead) =>
      inClaimOrder(
        jobs.live("stage", "ready").filter((job) => job.queue === queue && job.priority === priority),
        ahead + 1,
      )[ahead]?.runAt ?? null,
    write(changes) {
      for (const line of changes.lines) lines.put(line.name, line);
      for (const turn of changes.turns) turns.put(turn.party, turn);
      for (const turn of changes.newTurns) turns.put(turn.party, turns.get(turn.party) ?? turn);
      for (const stake of changes.stakes) stakes.put(stake.name, stake);
      for (const name of changes.removedLines) lines.remove(name);
      for (const name of changes.removedStakes) stakes.remove(name);
      for (const party of changes.leftParties) if (!lines.with(party).length) turns.remove(party);
      tables.lastTurn = changes.lastTurn ?? tables.lastTurn;
    },
  };
}

const isWaiting = ({ stage, finishedAt, runAt }: StoredJob, now: number) =>
  finishedAt === null && !isClaimed(stage) && (stage !== "time" || runAt <= now) && stage !== "held";

export const lineStore = (tables: Tables): LineStore => ({
  get: async (name) => tables.lines.get(name) ?? null,
  async backlogs({ prefix, length, queue, limit }) {
    const jobs = tables.jobs.where(
      (job) =>
        isWaiting(job, tables.now()) &&
        (queue ?? job.queue) === job.queue &&
        Boolean(job.concurrencyKey?.startsWith(prefix)),
    );
    return [...groups(jobs, (job) => String(job.concurrencyKey).slice(0, length)).values()]
      .sort((a, b) => b.length - a.length)
      .slice(0, limit)
      .map((group) => ({
        fairness: group[0]?.settings.fairness as NonNullable<StoredJob["settings"]["fairness"]>,
        count: group.length,
        oldestRunAt: group.reduce((oldest, job) => Math.min(oldest, dueAtOf(job)), Infinity),
      }));
  },
});

export const pauseStore = (tables: Tables): PauseStore => ({
  async add(key, duration, tenant) {
    const until = Math.max(tables.pauses.get(key)?.until ?? 0, tables.now() + duration);
    tables.pauses.set(key, { until, ...(tenant !== undefined && { tenant }) });
    tables.pausesMade++;
    tables.announce([{ kind: "limit", key }]);
  },
  async remove(key) {
    tables.pauses.delete(key);
    tables.announce([{ kind: "concurrency", key }]);
  },
  list: async (keys) =>
    [...tables.pauses]
      .filter(([key, { until }]) => until > tables.now() && (keys?.includes(key) ?? true))
      .map(([key, pause]) => ({ key, ...pause }))
      .sort((a, b) => compareBytes(a.key, b.key)),
});
