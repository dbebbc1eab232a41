import { randomUUID } from "node:crypto";
import type { EventRecord, NewEvent } from "../backend/steps.js";
import { key } from "../support/input.js";
import { reservedPrefix } from "./defaults.js";

export const eventKey = key.refine(
  (name) => !name.startsWith(reservedPrefix),
  `must not start with "${reservedPrefix}"`,
);

/** How much longer `prune` keeps an event that a wait still names. */
export const awaitedEventKept = 86_400_000;

/** A wait that began just before the event expired may not be committed yet. */
const removalGrace = 60_000;

/** What to store for an emit, or `null` if an earlier event of the key still stands. */
export function emitted(
  event: NewEvent,
  earlier: Pick<EventRecord, "expiresAt"> | undefined,
  now: number,
): EventRecord | null {
  if (earlier && earlier.expiresAt > now) return null;
  const expiresAt = now + event.keep;
  return {
    key: event.key,
    payload: event.payload,
    error: null,
    emittedAt: now,
    expiresAt,
    removeAt: expiresAt + removalGrace,
    earlierExpiresAt: earlier?.expiresAt ?? null,
    awaitedAs: null,
  };
}

/** What becomes of an event that is replaced. A job that began to wait before it expired may not have run yet. */
export const setAside = (event: EventRecord): EventRecord => ({
  ...event,
  key: `${reservedPrefix}replaced:${randomUUID()}`,
  awaitedAs: event.key,
});
