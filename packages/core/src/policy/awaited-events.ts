import type { EventRecord, StepStore } from "../backend/steps.js";

type SizedEvent = EventRecord & { bytes: number };

/**
 * For each wait, the earliest event of its key that had not expired at `since`. An emit may replace an event at any
 * time, so a payload of more than `maxBytes` is to be read with another call of this, and not by the event's `key`.
 */
export async function readAwaited(
  store: Pick<StepStore, "events" | "replacedEvents">,
  waits: { event: string; since: number }[],
  maxBytes: number,
): Promise<{ now: number; events: (SizedEvent | undefined)[] }> {
  const { now, events: latest } = await store.events([...new Set(waits.map(({ event }) => event))], maxBytes);
  const latestOf = new Map(latest.map((event) => [event.key, event]));
  const answers = waits.map(({ event, since }) => ({ key: event, since, found: latestOf.get(event) }));
  let open = answers.filter(({ since, found }) => since < (found?.earlierExpiresAt ?? -Infinity));
  open.sort((a, b) => a.since - b.since);
  // What is earliest for the oldest wait is also earliest for each later wait that began before it expired.
  while (open[0]) {
    const replaced = await store.replacedEvents([...new Set(open.map(({ key }) => key))], open[0].since, maxBytes);
    const earliestOf = new Map(replaced.map((event) => [event.awaitedAs, event]));
    open = open.filter((answer) => {
      const earliest = earliestOf.get(answer.key);
      if (earliest && earliest.expiresAt <= answer.since) return true;
      answer.found = earliest ?? answer.found;
      return false;
    });
  }
  return { now, events: answers.map(({ since, found }) => (found && found.expiresAt > since ? found : undefined)) };
}
