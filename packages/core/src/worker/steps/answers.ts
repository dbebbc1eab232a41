import type { StepRecord } from "../../backend/steps.js";
import { StepError } from "../../errors.js";
import { defuse } from "../../support/callbacks.js";
import { summaryOf } from "../settling/ending.js";
import type { Draft, Journal } from "./journal.js";
import { type Answer, answerTo } from "./replay.js";

/** The first read of events brings no more than about this many bytes. */
const firstRead = 2 ** 20;

/** Reads the payloads that the first read left out, for as many answers as the journal has room. */
async function readLarge(journal: Journal, answers: Answer[], alreadyRead: number) {
  let { room } = journal;
  const large = answers.filter(({ event }) => {
    if (!event || event.bytes > room) return false;
    room -= event.bytes;
    return event.bytes > alreadyRead;
  });
  if (!large.length) return;
  const keys = [...new Set(large.map(({ event }) => event?.key as string))];
  const { events } = await journal.ask(() => journal.store.events(keys, Infinity));
  const whole = new Map(events.map((event) => [event.key, event]));
  for (const answer of large) answer.event = whole.get(answer.event?.key as string);
}

function draftOf(journal: Journal, { record, event, timedOut }: Answer): Draft {
  const { slot, startedAt, details } = record;
  const draft = {
    slot,
    startedAt,
    details: timedOut ? { ...details, timedOut } : details,
    value: "",
    endsWait: details.wait,
  };
  return journal.end(
    draft,
    event?.error ? { error: event.error } : { value: event?.payload ?? "", bytes: event?.bytes },
  );
}

function trace({ execution: { held, worker } }: Journal, { startedAt, details }: StepRecord) {
  const { name, kind, error } = details;
  const step = { job: summaryOf(held.claim), name, kind, startedAt: new Date(startedAt) };
  defuse(
    worker.telemetry?.step?.(step, () => (error ? Promise.reject(new StepError(name, error)) : Promise.resolve())),
  );
}

/** Stores the outcome of each wait that is over, in the order in which they ended. No other step may be under way. */
export async function collectAnswers(journal: Journal): Promise<StepRecord[]> {
  const waiting = [...journal.waiting.values()];
  if (!waiting.length) return [];
  const keys = [...new Set(waiting.flatMap(({ details }) => details.event ?? []))];
  const share = Math.ceil(firstRead / waiting.length);
  const { now, events } = await journal.ask(() => journal.store.events(keys, share));
  const eventOf = new Map(events.map((event) => [event.key, event]));
  const hurried = journal.execution.held.claim.settings.journal?.hurried === true;
  const answers = waiting
    .flatMap((record) => answerTo(record, eventOf.get(record.details.event as string), now, hurried) ?? [])
    .sort((a, b) => a.at - b.at || a.record.slot - b.record.slot);
  await readLarge(journal, answers, share);
  const drafts = answers.map((answer) => draftOf(journal, answer));
  // With no wait left, the journal can again be deleted with its job.
  const last = drafts.at(-1);
  if (last && drafts.length === waiting.length) last.swept = false;
  const records = await Promise.all(drafts.map((draft) => journal.write(draft)));
  for (const record of records) trace(journal, record);
  return records.filter((record) => !journal.retryIfDue(record));
}
