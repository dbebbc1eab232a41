import {
  type Activity,
  type ActivityStore,
  activityKept,
  compareBytes,
  type LockRecord,
  type LockStore,
  runsKept,
  runsTopic,
  type Schedule,
  type ScheduleStore,
} from "@strandwork/core/backend";
import { trimRecords } from "./history.js";
import type { Tables } from "./tables.js";

export function activityStore({ now }: Tables): ActivityStore {
  const minutes = new Map<number, Activity>();
  return {
    async record({ completed, failed }) {
      const at = Math.floor(now() / 60_000) * 60_000;
      const sofar = minutes.get(at) ?? { completed: 0, failed: 0 };
      minutes.set(at, { at, completed: sofar.completed + completed, failed: sofar.failed + failed });
      for (const minute of minutes.keys()) if (minute < at - activityKept) minutes.delete(minute);
    },
    list: async (since) => [...minutes.values()].filter((minute) => minute.at >= since),
  };
}

export function lockStore({ now }: Tables): LockStore {
  const locks = new Map<string, LockRecord>();
  let lastToken = 0;

  function held(name: string, token: number | null = null) {
    if ((locks.get(name)?.expiresAt ?? Infinity) <= now()) locks.delete(name);
    const lock = locks.get(name);
    return token === null || lock?.token === token ? lock : undefined;
  }

  return {
    async acquire(name, owner, ttl) {
      if (held(name)) return null;
      const acquiredAt = now();
      locks.set(name, { name, owner, token: ++lastToken, acquiredAt, expiresAt: acquiredAt + ttl });
      return lastToken;
    },
    async renew(name, token, ttl) {
      const lock = held(name, token);
      if (lock) locks.set(name, { ...lock, expiresAt: now() + ttl });
      return lock !== undefined;
    },
    release: async (name, token) => held(name, token) !== undefined && locks.delete(name),
    list: async (name) =>
      (name === undefined ? [...locks.keys()].sort(compareBytes) : [name]).flatMap((one) => held(one) ?? []),
  };
}

export function scheduleStore(tables: Tables, schedules: Map<string, Schedule>): ScheduleStore {
  /** Kept between calls, or reading page after page would sort every name for each. */
  let sorted: string[] | undefined;

  function namesAfter(after: string | undefined): string[] {
    sorted ??= [...schedules.keys()].sort(compareBytes);
    if (after === undefined) return sorted;
    if (schedules.has(after)) return sorted.slice(sorted.indexOf(after) + 1);
    return sorted.filter((name) => compareBytes(name, after) > 0);
  }

  return {
    async list({ name, dueBy, after, limit }) {
      const found = (name === undefined ? namesAfter(after) : [name])
        .map((key) => schedules.get(key))
        .filter((one): one is Schedule => !!one && (dueBy === undefined || (one.nextAt ?? Infinity) <= dueBy));
      if (dueBy !== undefined && limit !== undefined) found.sort((a, b) => Number(a.nextAt) - Number(b.nextAt));
      return found.slice(0, limit);
    },
    async save(schedule, expected, jobs, runs) {
      if ((schedules.get(schedule.name)?.revision ?? null) !== expected) return false;
      const results = tables.create(jobs);
      for (const record of runs?.(results) ?? []) tables.history.put(record.name, record);
      trimRecords(tables, runsTopic(schedule.name), runsKept);
      const lastJobId = results.findLast((result) => result.id !== null)?.id ?? schedule.lastJobId;
      schedules.set(schedule.name, { ...schedule, lastJobId });
      if (expected === null) sorted = undefined;
      if (!jobs.length) tables.hint("gates");
      return true;
    },
    async remove(name) {
      sorted = undefined;
      trimRecords(tables, runsTopic(name), 0);
      return schedules.delete(name);
    },
  };
}
