import type { Flow, JobRow, Nudge } from "@strandwork/core/backend";
import type { Dialect } from "../dialect/dialect.js";
import { rowCells } from "../schema/job-rows.js";
import { type Batch, batchOf, split } from "../statements/batch.js";
import type { Session } from "../statements/session.js";
import { hintFor, nudge, nudgeCells } from "./signals.js";

const zeroByDefault = new Set([
  "priority",
  "attempts",
  "crashes",
  "interruptions",
  "hasty_snoozes",
  "behind",
  "careful",
  "cancelling",
  "retried",
]);

function jobBatches(rows: JobRow[], times: object): Batch[] {
  const batch = batchOf("jobs", rows, { ...rowCells, ...times });
  const columns = batch.columns.filter(({ name, constant }) => constant !== (zeroByDefault.has(name) ? 0 : null));
  return split({ ...batch, columns });
}

/** Jobs to insert with their nudges. `times` replaces the cells that hold the present moment. */
export class Insertion {
  readonly #batches: Batch[];
  readonly #nudges: Batch | undefined;

  constructor(
    private readonly rows: JobRow[],
    private readonly nudges: Nudge[],
    times: object = {},
  ) {
    this.#batches = rows.length ? jobBatches(rows, times) : [];
    const [some, more] = nudges.length ? split(batchOf("nudges", nudges, nudgeCells)) : [];
    this.#nudges = more || this.#batches.length !== 1 ? undefined : some;
  }

  get #nudgesApart() {
    return this.nudges.length > 0 && !this.#nudges;
  }

  isOneStatement(dialect: Dialect): boolean {
    return (
      this.#batches.length === 1 && !this.#nudgesApart && dialect.insertsAtOnce(this.#batches[0] as Batch, this.#nudges)
    );
  }

  *run(db: Session): Flow<string[]> {
    for (const row of this.rows) hintFor(db, row);
    if (this.nudges.length) db.hints.add("gates");
    let ids: string[] = [];
    for (const batch of this.#batches) ids = ids.concat(yield* db.dialect.insertJobs(db, batch, this.#nudges));
    const keys = this.rows.flatMap(
      ({ settings }, i) => settings.keys?.map(({ key }) => ({ key, id: ids[i] as string })) ?? [],
    );
    yield* db.insert("job_keys", keys, { id: (one) => one.id, name: (one) => one.key });
    if (this.#nudgesApart) yield* nudge(db, this.nudges);
    return ids;
  }
}
