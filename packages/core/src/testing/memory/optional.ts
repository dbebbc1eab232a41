import {
  type Activity,
  type ActivityStore,
  activityKept,
  compareBytes,
  type LockRecord,
  type LockStore,
  type Schedule,
  type ScheduleStore,
} from "@strandwork/core/backend";
import type { Tables } from "./tables.js";

export function activityStore({ now }: Tables): ActivityStore {
  const minutes = new Map<number, Activity>();
  return {
    async record({ completed, failed }) {
      const at = now() - (now() % 60_000);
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
      locks.set(name, { name, owner, token: ++lastToken, acquiredAt: now(), expiresAt: now() + ttl });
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

export const scheduleStore = (tables: Tables, schedules: Map<string, Schedule>): ScheduleStore => ({
  list: async ({ name, dueBy }) =>
    [...schedules.values()]
      .filter((one) => (name ?? one.name) === one.name && (dueBy === undefined || (one.nextAt ?? Infinity) <= dueBy))
      .sort((a, b) => compareBytes(a.name, b.name)),
  async save(schedule, expected, jobs) {
    if ((schedules.get(schedule.name)?.revision ?? null) !== expected) return false;
    const lastJobId = tables.create(jobs).at(-1)?.id ?? schedule.lastJobId;
    schedules.set(schedule.name, { ...schedule, lastJobId });
    tables.hint("gates");
    return true;
  },
  remove: async (name) => schedules.delete(name),
});
