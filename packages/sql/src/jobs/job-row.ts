import type { Job, Row } from "@strandwork/core/internal";
import { numberOrNull, textOrNull } from "../statements/session.js";
import { settingsOf, stageOf } from "./spelling.js";

/** The fields of jobs that are not simply their columns. */
export const jobReads = {
  // Most jobs are where their ids put them.
  position: (row: Row) => String(row.strand_position ?? row.id),
  // MySQL marks the rows of one insert with a negative one.
  token: (row: Row) => (Number(row.token) > 0 ? String(row.token) : null),
  settings: (row: Row) => settingsOf(row.settings, row.journal),
  history: (row: Row) => (row.history ? JSON.parse(row.history as string) : []),
};

/** Written out, because a loop over the fields takes ten times as long, and admission reads every job that it lets in. */
// biome-ignore format: a line or two for each type
export const wholeJob = (row: Row): Job => ({
  id: String(row.id), position: jobReads.position(row), token: jobReads.token(row), stage: stageOf(row.stage),
  settings: jobReads.settings(row), history: jobReads.history(row),
  name: row.name as string, queue: row.queue as string, tag: row.tag as string,
  route: textOrNull(row.route), owner: textOrNull(row.owner), progress: textOrNull(row.progress), result: textOrNull(row.result),
  strand: textOrNull(row.strand), singleton: textOrNull(row.singleton), concurrencyKey: textOrNull(row.concurrency_key),
  line: textOrNull(row.line), pipelineId: textOrNull(row.pipeline_id), supersededBy: textOrNull(row.superseded_by),
  priority: Number(row.priority), salt: Number(row.salt), attempts: Number(row.attempts), crashes: Number(row.crashes),
  interruptions: Number(row.interruptions), hastySnoozes: Number(row.hasty_snoozes),
  createdAt: Number(row.created_at), runAt: Number(row.run_at), orderAt: Number(row.order_at),
  expiresAt: numberOrNull(row.expires_at), wakeAt: numberOrNull(row.wake_at), startedAt: numberOrNull(row.started_at),
  finishedAt: numberOrNull(row.finished_at), removeAt: numberOrNull(row.remove_at), pipelineStep: numberOrNull(row.pipeline_step),
  behind: Number(row.behind) === 1, careful: Number(row.careful) === 1,
  cancelling: Number(row.cancelling) === 1, retried: Number(row.retried) === 1,
});
