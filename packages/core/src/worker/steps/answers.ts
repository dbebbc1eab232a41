import type { StepRecord } from "../../backend/steps.js";
import { StepError } from "../../errors.js";
import { readAwaited } from "../../policy/awaited-events.js";
import { endedWithCaller } from "../../policy/effects.js";
import { errorOfUnwinding } from "../../policy/unwinding.js";
import { defuse } from "../../support/callbacks.js";
import { summaryOf } from "../settling/ending.js";
import type { Draft, Journal } from "./journal.js";
import { type Answer, answerTo } from "./waits.js";

/** The first read of events brings no more than about this many bytes. */
const firstRead = 2 ** 20;

async function readEvents(journal: Journal, records: StepRecord[], maxBytes: number) {
  const awaiting = records.filter(({ details }) => details.event !== undefined);
  const waits = awaiting.map(({ details, startedAt }) => ({ event: details.event as string, since: startedAt }));
  const { now, events } = await journal.ask(() => readAwaited(journal.store, waits, maxBytes));
  return { now, eventOf: new Map(awaiting.map((record, i) => [record, events[i]])) };
}

/** Reads the payloads that the first read left out, for as many answers as the journal has room. */
async function readLarge(journal: Journal, answers: Answer[], alreadyRead: number) {
  let { room } = journal;
  const large = answers.filter(({ event }) => {
    if (!event || event.bytes > room) return false;
    room -= event.bytes;
    return event.bytes > alreadyRead;
  });
  if (!large.length) return;
  const records = large.map(({ record }) => record);
  const { eventOf } = await readEvents(journal, records, Infinity);
  for (const answer of large) answer.event = eventOf.get(answer.record);
}

/** Whether the job had this wait open when it began to unwind. */
export const isCutShort = ({ head }: Journal, { details }: StepRecord) =>
  head?.unwinding !== undefined && details.round <= head.round;

/** A child that has completed all the same gives its result, for its undo to have. One that is still ending is waited for. */
function answerOnUnwinding(record: StepRecord, answer: Answer | undefined, now: number): Answer | undefined {
  const { kind, detached } = record.details;
  if (kind === "call" && (answer ? !answer.event?.error : !detached)) return answer;
  return { record, at: now, stopped: true };
}

/** Whether a child's failure came of what went before the last retry by hand, and so is among what that retry runs again. */
function precedesRetry({ head }: Journal, { event }: Answer): boolean {
  if (!event?.error) return false;
  const retriedAt = head?.retriedAt ?? Infinity;
  if (event.error.code !== "cancelled") return event.emittedAt <= retriedAt;
  return endedWithCaller(event.error) || event.emittedAt < retriedAt;
}

function draftOf(journal: Journal, answer: Answer): Draft {
  const { record, event, timedOut, stopped } = answer;
  const { slot, startedAt } = record;
  const details = { ...record.details, timedOut, stopped };
  const error = stopped ? errorOfUnwinding(journal.head) : event?.error;
  if (error && !precedesRetry(journal, answer)) details.round = Math.max(details.round, journal.head?.round ?? 0);
  const draft = { slot, startedAt, details, value: "", endsWait: details.wait };
  return journal.end(draft, error ? { error } : { value: event?.payload ?? "", bytes: event?.bytes });
}

function trace({ execution: { held, worker } }: Journal, { startedAt, details }: StepRecord) {
  const { name, kind, error } = details;
  const step = { job: summaryOf(held.claim), name, kind, startedAt: new Date(startedAt) };
  defuse(
    worker.telemetry?.step?.(step, () => (error ? Promise.reject(new StepError(name, error)) : Promise.resolve())),
  );
}

/**
 * Stores the outcome of each wait that is over, in the order in which they ended. No other step may be under way. It
 * leaves out those that a retry by hand is to begin again.
 */
export async function collectAnswers(journal: Journal): Promise<StepRecord[]> {
  const waiting = [...journal.waiting.values()];
  if (!waiting.length) return [];
  const share = Math.ceil(firstRead / waiting.length);
  const { now, eventOf } = await readEvents(journal, waiting, share);
  const answers = waiting
    .flatMap((record) => {
      const answer = answerTo(record, eventOf.get(record), now, journal.head?.hurried === true);
      return (isCutShort(journal, record) ? answerOnUnwinding(record, answer, now) : answer) ?? [];
    })
    .sort((a, b) => Number(a.stopped ?? 0) - Number(b.stopped ?? 0) || a.at - b.at || a.record.slot - b.record.slot);
  await readLarge(journal, answers, share);
  const drafts = answers.map((answer) => draftOf(journal, answer));
  // With no wait left, the journal can again be deleted with its job.
  const last = drafts.at(-1);
  if (last && drafts.length === waiting.length) last.swept = false;
  const records = await Promise.all(drafts.map((draft) => journal.write(draft)));
  for (const record of records) trace(journal, record);
  return records.filter((record) => !(record.details.error && journal.retryIfDue(record)));
}
