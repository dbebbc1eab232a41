import {
  type Backend,
  type EnqueueResult,
  type JobRow,
  mayWait,
  type NewJob,
  needsPolicy,
  newRow,
  newSalt,
  nudgesOnInsert,
} from "@strandwork/core/internal";
import type { Dialect } from "../dialect/dialect.js";
import type { Script } from "../statements/session.js";
import type { SqlStore } from "../store.js";
import { Insertion } from "./insertion.js";

const isBare = (row: JobRow) => row.stage === "ready" && !row.careful && row.route === null && row.pipelineId === null;

/** Most enqueues have no guard and no time of their own, and so need no read before the insert. */
function plainCreation(
  dialect: Dialect,
  jobs: NewJob[],
): { oneStatement: boolean; script: Script<EnqueueResult[]> } | undefined {
  if (
    !jobs.length ||
    mayWait(jobs) ||
    jobs.some((job) => job.runAt !== null || job.delay > 0 || needsPolicy(job.settings))
  )
    return undefined;
  const salt = newSalt();
  const rows = jobs.map((job) => newRow(job, 0, salt));
  const row = rows[0] as JobRow;
  const { insertReady, now } = dialect;
  if (insertReady && rows.length === 1 && isBare(row)) {
    return {
      oneStatement: true,
      *script(db) {
        db.hints.add("ready");
        return [{ id: yield* insertReady(db, row), outcome: "inserted" }];
      },
    };
  }
  const nudges = nudgesOnInsert(rows);
  const insertion = new Insertion(rows, nudges, now);
  return {
    oneStatement: insertion.isOneStatement(dialect),
    *script(db) {
      if (rows.some(({ stage }) => stage === "ready")) db.hints.add("ready");
      if (nudges.length || rows.some(({ wakeAt }) => wakeAt !== null)) db.hints.add("gates");
      return (yield* insertion.run(db)).map((id) => ({ id, outcome: "inserted" }));
    },
  };
}

export function creating(usual: Backend, { executor, runner }: SqlStore): Pick<Backend, "create" | "createSync"> {
  const { dialect, runSync } = executor;
  const { createSync } = usual;
  return {
    async create(jobs, tx, options) {
      const plain = plainCreation(dialect, jobs);
      if (!plain) return usual.create(jobs, tx, options);
      const { script, oneStatement } = plain;
      return tx === undefined
        ? runner.produce(oneStatement ? "statement" : "transaction", script)
        : runner.join(tx, script, oneStatement);
    },
    createSync:
      createSync &&
      ((jobs, tx) => {
        const plain = plainCreation(dialect, jobs);
        return plain
          ? (runSync?.call(executor, tx, runner.forCaller(plain.script)) as EnqueueResult[])
          : createSync(jobs, tx);
      }),
  };
}
