import {
  compareBytes,
  type Flow,
  newPipeline,
  newRow,
  nudgesOnInsert,
  type PipelineStart,
  type PipelineStarted,
} from "@strandwork/core/backend";
import { batchOf, split } from "../statements/batch.js";
import type { Session } from "../statements/session.js";
import { lockUsedKeys, readUnscopedKeys, storeUsedKeys } from "./idempotency.js";
import { Insertion } from "./insertion.js";
import { runCells } from "./pipelines.js";

/** Gives the pipelines' ids. A step has no guards, so the first ones are simply inserted. */
function* insert(db: Session, starts: PipelineStart[], now: number): Flow<string[]> {
  if (!starts.length) return [];
  const pipelines = starts.map(({ pipeline }) => newPipeline(pipeline, now));
  const batch = batchOf("pipelines", pipelines, {
    ...runCells,
    name: (pipeline) => pipeline.name,
    created_at: (pipeline) => pipeline.createdAt,
    plan: (pipeline) => JSON.stringify(pipeline.plan),
    input: (pipeline) => pipeline.input,
  });
  let ids: string[] = [];
  for (const part of split(batch)) ids = ids.concat(yield* db.dialect.insertPipelines(db, part));
  const rows = starts.map(({ first }, i) => newRow({ ...first, pipelineId: ids[i] as string }, now));
  yield* new Insertion(rows, nudgesOnInsert(rows)).run(db);
  return ids;
}

/** Decides each start in turn, as if those before it had been stored. */
export function* startPipelines(db: Session, starts: PipelineStart[]): Flow<PipelineStarted[]> {
  const keys = [...new Set(starts.flatMap(({ idempotency }) => idempotency?.key ?? []))].sort(compareBytes);
  const stored = yield* lockUsedKeys(db, keys);
  const unscoped = yield* readUnscopedKeys(db, starts);
  const now = db.lockedAt ?? (yield* db.now());
  const used = new Map(
    [...unscoped, ...stored].filter(({ expiresAt }) => expiresAt > now).map((one) => [one.key, one]),
  );
  const taken = new Set(used.keys());
  const fresh = starts.filter(
    ({ idempotency }) => !idempotency || (!taken.has(idempotency.key) && taken.add(idempotency.key)),
  );
  const ids = yield* insert(db, fresh, now);
  const newlyUsed = fresh.flatMap(({ idempotency: once }, i) =>
    once ? { key: once.key, id: ids[i] as string, token: once.token, expiresAt: now + once.window } : [],
  );
  yield* storeUsedKeys(db, newlyUsed, keys, stored);
  for (const one of newlyUsed) used.set(one.key, one);
  const idOf = new Map(fresh.map((start, i) => [start, ids[i] as string]));
  return starts.map(
    (start) => (start.idempotency && used.get(start.idempotency.key)) ?? { id: idOf.get(start) as string },
  );
}
