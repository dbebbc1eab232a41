import {
  awaitedEventKept,
  type EventRecord,
  emitted,
  isFinal,
  planSteps,
  recalled,
  retryOf,
  type StepGateStore,
  type StepStore,
  type StepWrite,
  type StoredJob,
  setAside,
  type Wait,
} from "@strandwork/core/backend";
import type { Tables } from "./tables.js";

function call(tables: Tables, write: StepWrite): string {
  const former = tables.jobs.get(write.details.childId ?? "");
  if (former?.stage !== "failed" && former?.stage !== "cancelled")
    return tables.create(write.child ? [write.child] : [])[0]?.id as string;
  tables.retry(former, recalled(former, write, tables.now()));
  return former.id;
}

function sized(event: EventRecord, maxBytes: number) {
  const bytes = Buffer.byteLength(event.payload);
  return { ...event, bytes, payload: bytes > maxBytes ? "" : event.payload };
}

export const stepStore = (tables: Tables): StepStore => ({
  read: async (journal, { after, limit } = { after: -1, limit: Infinity }) =>
    [...(tables.journals.get(journal)?.values() ?? [])]
      .filter(({ slot }) => slot > after)
      .sort((a, b) => a.slot - b.slot)
      .slice(0, limit),

  async write(writes) {
    const jobs = [...new Set(writes.map(({ id }) => id))].flatMap((id) => tables.jobs.get(id) ?? []);
    const known = writes.flatMap(({ details }) => tables.waits.get(details.wait ?? "") ?? []);
    const plan = planSteps(writes, jobs, known, tables.now());
    for (const job of plan.jobs) tables.jobs.put({ ...(tables.jobs.get(job.id) as StoredJob), ...job });
    for (const name of plan.endedWaits) {
      tables.waits.delete(name);
      tables.events.delete(name);
    }
    const { stored, waits, nudges } = plan.results(plan.calls.map((write) => call(tables, write)));
    for (const { journal, record } of stored.filter((one) => one !== null))
      tables.journals.set(journal, (tables.journals.get(journal) ?? new Map()).set(record.slot, record));
    for (const wait of waits) tables.waits.set(wait);
    tables.announce(nudges);
    return stored;
  },

  restart: async (ids) =>
    tables.retriable(ids, true).filter((job) => tables.retry(job, retryOf(job, tables.now(), true))).length,

  async emit(event) {
    const earlier = tables.events.get(event.key);
    const record = emitted(event, earlier, tables.now());
    if (!record) return false;
    for (const one of earlier ? [setAside(earlier), record] : [record]) tables.events.set(one.key, one);
    tables.announce([{ kind: "event", key: event.key }]);
    return true;
  },

  events: async (keys, maxBytes) => ({
    now: tables.now(),
    events: keys.flatMap((key) => tables.events.get(key) ?? []).map((event) => sized(event, maxBytes)),
  }),

  async replacedEvents(keys, since, maxBytes) {
    const latestFirst = [...tables.events.values()]
      .filter(({ expiresAt }) => expiresAt > since)
      .sort((a, b) => b.expiresAt - a.expiresAt);
    const earliestOf = new Map(latestFirst.map((event) => [event.awaitedAs, event]));
    return keys.flatMap((key) => earliestOf.get(key) ?? []).map((event) => sized(event, maxBytes));
  },
});

export function stepGates({ waits, events, jobs, journals }: Tables): StepGateStore {
  function hasLiveChild({ childId }: Wait) {
    const child = jobs.get(childId ?? "");
    return child !== undefined && !isFinal(child.stage) && !child.cancelling && !child.settings.journal?.unwinding;
  }
  return {
    openWaits: (keys, limit) =>
      keys.flatMap((key) =>
        waits
          .ofEvent(key)
          .filter((wait) => !wait.answered && wait.since < (events.get(key)?.expiresAt ?? -Infinity))
          .slice(0, limit),
      ),
    answer: (open) =>
      open.map((wait) => {
        waits.set({ ...wait, answered: true });
        return wait.name;
      }),
    answered: (names) =>
      names.flatMap((journal) => {
        const own = waits.ofJournal(journal);
        const jobId = own.find((wait) => wait.answered)?.jobId;
        if (jobId === undefined || jobs.get(jobId)?.stage !== "time") return [];
        return { journal, jobId, awaitsMore: own.some((wait) => !wait.answered) };
      }),
    liveChildren: (names, limit) =>
      names.flatMap((journal) =>
        waits
          .ofJournal(journal)
          .filter(hasLiveChild)
          .sort((a, b) => a.round - b.round)
          .slice(0, limit),
      ),
    discard(names) {
      for (const journal of names) {
        journals.delete(journal);
        for (const { name } of waits.ofJournal(journal)) waits.delete(name);
      }
      return [];
    },
  };
}

export function pruneEvents({ events, waits }: Tables, now: number) {
  for (const event of [...events.values()].filter(({ removeAt }) => removeAt <= now)) {
    const { key, awaitedAs, earlierExpiresAt = 0, expiresAt } = event;
    const names = ({ since }: Wait) => awaitedAs === undefined || (since >= earlierExpiresAt && since < expiresAt);
    if (waits.ofEvent(awaitedAs ?? key).some(names))
      events.set(event.key, { ...event, removeAt: now + awaitedEventKept });
    else events.delete(event.key);
  }
}
