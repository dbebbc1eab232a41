import type { EventRecord, StepRecord, StepStored, Wait } from "@strandwork/core/backend";
import type { Dialect } from "../dialect/dialect.js";
import type { Row } from "../statements/queries.js";
import { numberOrNull, textOrNull } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";

export const stepCells = {
  name: ({ journal }: StepStored) => journal,
  slot: ({ record }: StepStored) => record.slot,
  started_at: ({ record }: StepStored) => record.startedAt,
  finished_at: ({ record }: StepStored) => record.finishedAt,
  details: ({ record }: StepStored) => JSON.stringify(record.details),
  body: ({ record }: StepStored) => record.value,
};

export const toStep = (row: Row): StepRecord => ({
  slot: Number(row.slot),
  startedAt: Number(row.started_at),
  finishedAt: numberOrNull(row.finished_at),
  details: JSON.parse(row.details as string),
  value: row.body as string,
});

export const waitCells = {
  name: (wait: Wait) => wait.name,
  journal: (wait: Wait) => wait.journal,
  awaits: (wait: Wait) => wait.event,
  job_id: (wait: Wait) => wait.jobId,
  child_id: (wait: Wait) => wait.childId,
  since: (wait: Wait) => wait.since,
  run: (wait: Wait) => wait.round,
  answered: (wait: Wait) => Number(wait.answered),
};

/** What `toWait` reads. */
export const waitColumns = ({ asText }: Dialect, w = "t") =>
  raw(`${w}.name, ${w}.journal, ${w}.awaits, ${asText(`${w}.job_id`)} as job_id, ${asText(`${w}.child_id`)} as child_id,
    ${w}.since, ${w}.run, ${w}.answered`);

export const toWait = (row: Row): Wait => ({
  name: row.name as string,
  journal: row.journal as string,
  event: row.awaits as string,
  jobId: String(row.job_id),
  childId: textOrNull(row.child_id),
  since: Number(row.since),
  round: Number(row.run),
  answered: Number(row.answered) === 1,
});

export const eventCells = {
  name: (event: EventRecord) => event.key,
  emitted_at: (event: EventRecord) => event.emittedAt,
  expires_at: (event: EventRecord) => event.expiresAt,
  remove_at: (event: EventRecord) => event.removeAt,
  earlier_expires_at: (event: EventRecord) => event.earlierExpiresAt ?? null,
  awaited_as: (event: EventRecord) => event.awaitedAs ?? null,
  failure: (event: EventRecord) => event.error && JSON.stringify(event.error),
  payload: (event: EventRecord) => event.payload,
};

export const toEvent = (row: Row): EventRecord => ({
  key: row.name as string,
  payload: (row.payload as string | null) ?? "",
  error: row.failure ? JSON.parse(row.failure as string) : null,
  emittedAt: Number(row.emitted_at),
  expiresAt: Number(row.expires_at),
  removeAt: Number(row.remove_at),
  earlierExpiresAt: numberOrNull(row.earlier_expires_at) ?? undefined,
  awaitedAs: textOrNull(row.awaited_as) ?? undefined,
});

/** Holds for a job that has stored a step. */
export const hasJournal = ({ contains }: Dialect, job = "t") =>
  sql`(${raw(job)}.settings is not null and ${contains(`${job}.settings`, '"journal":{')})`;

/** Holds for a live job that unwinds, and for a finished one that has an undo left. */
export const isUnwinding = ({ contains }: Dialect) =>
  sql`(t.settings is not null and ${contains("t.settings", '"unwinding":{')})`;
