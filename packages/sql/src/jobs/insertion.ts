import { type Flow, type JobRow, type Nudge, type Row, tables } from "@strandwork/core/internal";
import type { Dialect } from "../dialect/dialect.js";
import { insertionOf } from "../rows/columns.js";
import { type Batch, split } from "../statements/batch.js";
import type { Session } from "../statements/session.js";
import type { Sql } from "../statements/sql.js";

/** Jobs to insert with their nudges. With `now`, the rows were made at time 0, and the database puts in its own. */
export class Insertion {
  readonly #jobs: Batch[];
  readonly #nudges: Batch[];

  constructor(rows: JobRow[], nudges: Nudge[], now?: Sql) {
    const times = now && { createdAt: now, runAt: now, orderAt: now };
    this.#jobs = rows.length ? split(insertionOf(tables.jobs, rows, true, times)) : [];
    this.#nudges = nudges.length ? split(insertionOf(tables.nudges, nudges as Row[] & Nudge[], true)) : [];
  }

  get #isOneBatch() {
    return this.#jobs.length === 1 && this.#nudges.length <= 1;
  }

  isOneStatement(dialect: Dialect): boolean {
    return this.#isOneBatch && dialect.insertsAtOnce(this.#jobs[0] as Batch, this.#nudges[0]);
  }

  *run(db: Session): Flow<string[]> {
    if (this.#isOneBatch) return yield* db.dialect.insertDrawing(db, this.#jobs[0] as Batch, this.#nudges[0]);
    let ids: string[] = [];
    for (const batch of this.#jobs) ids = ids.concat(yield* db.dialect.insertDrawing(db, batch));
    for (const batch of this.#nudges) yield* db.dialect.insert(db, batch);
    return ids;
  }
}
