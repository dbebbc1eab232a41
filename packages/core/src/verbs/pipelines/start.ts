import type { PipelineStart, PipelineStarted } from "../../backend/pipelines.js";
import { newRow } from "../../policy/new-row.js";
import { nudgesOnInsert } from "../../policy/nudges.js";
import { newPipeline } from "../../policy/pipeline.js";
import { compareBytes } from "../../policy/stages.js";
import type { Flow } from "../../support/flow.js";
import type { Db } from "../db.js";
import { fillKeys, lockKeys, usedKeys } from "../jobs/enqueue-keys.js";
import { insertJobs } from "../jobs/insert.js";

/** Gives the pipelines' ids. A step has no guards, so the first ones are simply inserted. */
function* insert(db: Db, starts: PipelineStart[], now: number): Flow<string[]> {
  const pipelines = starts.map(({ pipeline }) => newPipeline(pipeline, now));
  const ids = yield* db.insert("pipelines", pipelines, true);
  const rows = starts.map(({ first }, i) => newRow({ ...first, pipelineId: ids[i] as string }, now));
  yield* insertJobs(db, rows, nudgesOnInsert(rows));
  return ids;
}

/** Decides each start in turn, as if those before it had been stored. */
export function* startPipelines(db: Db, starts: PipelineStart[]): Flow<PipelineStarted[]> {
  const keys = [...new Set(starts.flatMap(({ idempotency }) => idempotency?.key ?? []))].sort(compareBytes);
  const locked = yield* lockKeys(db, "idempotency", keys);
  const stored = yield* usedKeys(db, locked, starts);
  const now = db.shortcuts.lockedAt ?? (yield* db.now());
  const used = new Map(stored.filter(({ expiresAt }) => expiresAt > now).map((one) => [one.key, one]));
  const taken = new Set(used.keys());
  const fresh = starts.filter(
    ({ idempotency }) => !idempotency || (!taken.has(idempotency.key) && taken.add(idempotency.key)),
  );
  const ids = yield* insert(db, fresh, now);
  const newlyUsed = fresh.flatMap(({ idempotency: once }, i) =>
    once ? { key: once.key, id: ids[i] as string, token: once.token, expiresAt: now + once.window } : [],
  );
  yield* fillKeys(db, locked, newlyUsed);
  for (const one of newlyUsed) used.set(one.key, one);
  const idOf = new Map(fresh.map((start, i) => [start, ids[i] as string]));
  return starts.map(
    (start) => (start.idempotency && used.get(start.idempotency.key)) ?? { id: idOf.get(start) as string },
  );
}
