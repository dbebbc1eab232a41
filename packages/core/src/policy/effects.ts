// What a job's end brings about beyond its own row: a dead letter, an answer to its caller, the end of its steps, and
// the outcome of its schedule's run.
import type { Failure } from "../backend/backend.js";
import type { HistoryRecord } from "../backend/history.js";
import type { AttemptError, Change, Job, JobRow, NewJob, Nudge } from "../backend/job.js";
import type { EventRecord } from "../backend/steps.js";
import { longestDuration } from "../support/input.js";
import { endlessRecord, looksEndless } from "./endless.js";
import { lastErrorOf } from "./history.js";
import { becomesMisfit, misfitRecord } from "./misfits.js";
import { newRow } from "./new-row.js";
import { endOfRun } from "./schedule-runs.js";
import { isClaimed, isFinal } from "./stages.js";
import { changesUndoLeft, undoLeftRecord } from "./undos-left.js";

export interface Effects {
  /** Jobs to insert. Each is made from the payload of the job that failed. */
  deadLetters: { id: string; row(payload: string): JobRow }[];
  /** The ends of children, as events to insert. No other event has their keys. */
  answers: ((now: number) => EventRecord)[];
  /** Small journals, whose records are to be deleted at once. */
  journals: string[];
  /** To store, each in place of any record of its name. */
  records: ((now: number) => HistoryRecord)[];
}

const ends = ({ before, after }: Change) => !isFinal(before.stage) && (after === null || isFinal(after.stage));

function failureOf(job: Job): Failure {
  const { attempt, at, workerId, ...failure } = lastErrorOf(job) as AttemptError;
  return failure;
}

export function deadLetterOf(change: Change): Effects["deadLetters"][number] | undefined {
  const job = change.after;
  if (job?.stage !== "failed" || !job.settings.deadLetter || !ends(change)) return undefined;
  const template: NewJob = JSON.parse(job.settings.deadLetter);
  const { id, name, settings } = job;
  const letter = JSON.stringify({ id, name, version: settings.version, error: failureOf(job) }).slice(0, -1);
  const made = { ...template, settings: { ...template.settings, ...(settings.trace && { trace: settings.trace }) } };
  // The payload goes in as the text that it is, so that it comes out as it went in.
  const row = (payload: string) =>
    newRow({ ...made, payload: payload ? `${letter},"payload":${payload}}` : `${letter}}` }, job.finishedAt as number);
  return { id, row };
}

function errorForCaller({ before, after }: Change): Failure | null {
  if (after?.stage === "failed") return failureOf(after);
  if (after?.stage === "completed" || (!after && isClaimed(before.stage))) return null;
  const message = `Job ${before.id} (${before.name}) was ${after ? "cancelled" : "deleted"}`;
  const fields = (after ?? before).settings.caller?.ended && { withCaller: true };
  return { name: "AbortedError", message, code: "cancelled", ...(fields && { fields }) };
}

/** Whether a child was cancelled because its caller did not complete, and not by an operator. */
export const endedWithCaller = (error: Failure) => error.fields?.withCaller === true;

export const answersCaller = (change: Change) => change.before.settings.caller !== undefined && ends(change);

/** Its wait keeps it for as long as it is needed. If the caller has gone, the next `prune` deletes it. */
function answerOf(change: Change, now: number): EventRecord {
  const key = change.before.settings.caller?.event as string;
  const error = errorForCaller(change);
  const times = { emittedAt: now, expiresAt: now + longestDuration, removeAt: now, earlierExpiresAt: null };
  return { key, awaitedAs: null, payload: change.result ?? "", error, ...times };
}

const losesJournal = ({ before, after }: Change) =>
  before.settings.journal !== undefined && after?.settings.journal?.name !== before.settings.journal.name;

/** What admission is to do with a journal. */
export interface Sweep {
  journal: string;
  /** Cancels the children that were called in this round or before. Those of a later round belong to a retry. */
  cancelsRound?: number;
  discards?: boolean;
}

export const sweepKey = ({ journal, cancelsRound, discards }: Sweep) =>
  `${journal}:${cancelsRound ?? ""}:${discards ? "discard" : ""}`;

/** Leaves it to admission to delete one of the `journals` of `Effects`. */
export const discardNudge = (journal: string): Nudge => ({
  kind: "journal",
  key: sweepKey({ journal, discards: true }),
});

export function parseSweep(key: string): Sweep {
  const [journal = "", round, discards] = key.split(":");
  return { journal, cancelsRound: round ? Number(round) : undefined, discards: Boolean(discards) };
}

/** Children outlive a caller that completes or continues, but not one that ends in any other way, or begins to. */
export function sweepOf(change: Change): Sweep | undefined {
  const { before, after } = change;
  const { journal } = before.settings;
  if (!journal?.swept) return undefined;
  const discards = losesJournal(change);
  // A deletion may overtake the sweep of an earlier end, so it cancels too.
  const ended = discards
    ? before.stage !== "completed" && !isClaimed(before.stage)
    : ends(change) && after?.stage !== "completed";
  const unwinds = !journal.unwinding && after?.settings.journal?.unwinding !== undefined;
  const cancelsRound = ended ? journal.round + 1 : unwinds ? journal.round : undefined;
  return cancelsRound !== undefined || discards ? { journal: journal.name, cancelsRound, discards } : undefined;
}

/** The change to give to `effectsOf` and `nudgesFor` when a finished job is pruned. */
export const forgetting = (job: Job): Change => ({ before: job, after: null });

/** The same for a job that has gone in `again`: one change if it starts afresh, and otherwise none. */
export const forgottenBy = (job: Job, again: NewJob): Change[] =>
  job.settings.journal && !again.settings.journal ? [forgetting(job)] : [];

/** What to store with these changes, or `undefined` if there is nothing. `nudgesFor` has the nudges. */
export function effectsOf(changes: Change[]): Effects | undefined {
  const deadLetters = changes.flatMap((change) => deadLetterOf(change) ?? []);
  const answers = changes.filter(answersCaller).map((change) => (now: number) => answerOf(change, now));
  const journals = changes.flatMap((change) => {
    const { journal } = change.before.settings;
    return journal && !journal.swept && losesJournal(change) ? journal.name : [];
  });
  const records = changes
    .filter((change) => change.before.settings.run?.record && ends(change))
    .map((change) => (now: number) => endOfRun(change, now));
  for (const change of changes) {
    if (looksEndless(change)) records.push((now) => endlessRecord(change.before, now));
    if (becomesMisfit(change)) records.push((now) => misfitRecord(change.before, now));
    if (changesUndoLeft(change)) records.push((now) => undoLeftRecord(change, now));
  }
  const effects = { deadLetters, answers, journals, records };
  return Object.values(effects).some((list) => list.length) ? effects : undefined;
}
