// Completions that are not kept, which are nearly all outcomes, need only each job's token and keys.
import { type ClaimRef, compareIds, type Flow, nudge, nudgesOnEnding, type Settled } from "@strandwork/core/internal";
import { handOver } from "../claiming/hand-over.js";
import type { Successors } from "../dialect/dialect.js";
import { rowsIn } from "../rows/rows.js";
import { type Session, textOrNull } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";

/** Holds for the job `t` if its end concerns no other job. */
const isPlain = raw(
  "coalesce(t.strand, t.singleton, t.line) is null and t.pipeline_id is null and t.needs_policy is null",
);

/**
 * Deletes a large batch of unkeyed jobs without reading them first. If any turns out to be stale or keyed there is
 * no telling which, so the deletion is undone.
 */
function* deletedBlindly(db: Session, claims: ClaimRef[]): Flow<boolean> {
  const idsOf = new Map<string, string[]>();
  for (const { id, token } of claims) idsOf.get(token)?.push(id) ?? idsOf.set(token, [id]);
  if (claims.length < 50 * idsOf.size) return false;
  yield* db.query(raw("savepoint blind"));
  let deleted = 0;
  for (const [token, ids] of idsOf) {
    deleted += yield* db.run(sql`${db.dialect.deleteFrom} ${db.dialect.pick("jobs", "id", ids.sort(compareIds))}
      and t.token = ${BigInt(token)} and ${isPlain}`);
  }
  if (deleted < claims.length) yield* db.query(raw("rollback to savepoint blind"));
  return deleted === claims.length;
}

function* readThenDelete(db: Session, claims: ClaimRef[], successors: Successors): Flow<Settled & { keyed: boolean }> {
  const { dialect } = db;
  const columns = sql`${db.id}, t.token, t.strand, t.singleton, t.line, ${raw(dialect.asText("t.pipeline_id"))} as pipeline_id`;
  const rows = yield* db.pick(
    "jobs",
    "id",
    claims.map((claim) => claim.id).sort(compareIds),
    columns,
    sql`and t.needs_policy is null ${dialect.forUpdate}`,
  );
  const rowOf = new Map(rows.map((row) => [String(row.id), row]));
  const ids: string[] = [];
  const keyed: Parameters<typeof nudgesOnEnding>[0] = [];
  const accepted = claims.map(({ id, token }) => {
    const row = rowOf.get(id);
    if (!row || String(row.token) !== token) return false;
    rowOf.delete(id);
    ids.push(id);
    if ((row.strand ?? row.singleton ?? row.line ?? row.pipeline_id) !== null) {
      const [strand = null, singleton = null, line = null, pipelineId = null] = [
        row.strand,
        row.singleton,
        row.line,
        row.pipeline_id,
      ].map(textOrNull);
      keyed.push({ strand, singleton, line, pipelineId });
    }
    return true;
  });
  yield* rowsIn(db).delete("jobs", { id: ids });
  const next = typeof successors === "string" ? undefined : yield* handOver(db, keyed, successors);
  const spent = new Set(next?.spent.map(({ kind, key }) => kind + key));
  yield* nudge(
    rowsIn(db),
    nudgesOnEnding(keyed).filter(({ kind, key }) => !spent.has(kind + key)),
  );
  return { accepted, claims: next?.claims ?? [], keyed: keyed.length > 0 };
}

function* deletedIfPlain(db: Session, claim: ClaimRef): Flow<boolean> {
  const { dialect } = db;
  if (dialect.deleteIfPlain) return yield* dialect.deleteIfPlain(db, claim);
  const job = sql`${db.t.jobs} as t where t.id = ${BigInt(claim.id)} and t.token = ${BigInt(claim.token)}`;
  return (yield* db.run(sql`${dialect.deleteFrom} ${job} and ${isPlain}`)) === 1;
}

/** An application's transaction may have an old snapshot, so it leaves the strands to admission. */
export const completeForCaller = (db: Session, claims: ClaimRef[]): Flow<Settled> =>
  db.dialect.complete?.(db, claims, "nudge") ?? readThenDelete(db, claims, "nudge");

/** `ctx.transaction` is on a connection of the driver's, which unlike an ORM's wrapper is sure to count the rows deleted. */
export function* completeForHandler(db: Session, claims: ClaimRef[]): Flow<Settled> {
  if (claims.length === 1 && (yield* deletedIfPlain(db, claims[0] as ClaimRef)))
    return { accepted: [true], claims: [] };
  return yield* completeForCaller(db, claims);
}

/** Completes jobs in the backend's own transactions. */
export class Completer {
  /** The last batch had a keyed job, as the next then probably has. */
  #keyedLately = false;

  *complete(db: Session, claims: ClaimRef[], successors: Successors): Flow<Settled> {
    if (db.dialect.complete) return yield* db.dialect.complete(db, claims, successors);
    if (!this.#keyedLately && (yield* deletedBlindly(db, claims)))
      return { accepted: claims.map(() => true), claims: [] };
    const { keyed, ...completed } = yield* readThenDelete(db, claims, successors);
    this.#keyedLately = keyed;
    return completed;
  }
}
