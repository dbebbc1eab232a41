import type { Hint } from "../backend/backend.js";
import type { Job } from "../backend/job.js";
import type { Rows, Selection, Where } from "../backend/store.js";
import { type FieldOf, type RowOf, type TableName, tables } from "../backend/tables.js";
import { drive, type Flow, wait } from "../support/flow.js";
import type { Shortcuts } from "./shortcuts.js";

export type Script<T> = (db: Db) => Flow<T>;
export type JobTable = "jobs" | "finished_jobs";

type Own<T extends TableName> = keyof RowOf<T> & string;
export type Select<T extends TableName, F = Own<T>> = Omit<Selection<FieldOf<T>>, "fields"> & { fields?: readonly F[] };

/** The `field` of the first row that a selection gives. */
export type Probe = { [T in TableName]: [table: T, field: Own<T>, selection: Select<T>] }[TableName];

const unfinished = { finishedAt: null, removeAt: null, supersededBy: null, result: null };

function fitsNothing(where: Where | undefined): boolean {
  for (const field in where) if (Array.isArray(where[field]) && !where[field].length) return true;
  return false;
}

/** A store's `Rows` as the verbs use them: typed by table, in flows, and with lists that may be empty. */
export class Db {
  readonly shortcuts: Shortcuts;
  /** Set in admission, whose caller goes on until the gates are quiet. Workers would wake each other over a locked row. */
  keepsGatesQuiet = false;

  constructor(private readonly rows: Rows & { shortcuts?: Shortcuts }) {
    this.shortcuts = rows.shortcuts ?? {};
  }

  now(): Flow<number> {
    return wait(this.rows.now());
  }

  hint(hint: Hint): void {
    if (hint !== "gates" || !this.keepsGatesQuiet) this.rows.hint?.(hint);
  }

  *find<T extends TableName, F extends Own<T> = Own<T>>(table: T, selection: Select<T, F>): Flow<Pick<RowOf<T>, F>[]> {
    if (fitsNothing(selection.where) || selection.limit === 0) return [];
    return (yield* wait(this.rows.find(tables[table], selection))) as Pick<RowOf<T>, F>[];
  }

  /** `find`, with the table's `bulk` field. That is null in a row which has more than `maxBytes`. */
  sized<T extends TableName, F extends Own<T> = Own<T>>(table: T, selection: Select<T, F>, maxBytes = Infinity) {
    return this.find(table, { ...selection, maxBytes }) as Flow<(Pick<RowOf<T>, F> & { bytes: number })[]>;
  }

  *values<T extends TableName, F extends Own<T>>(table: T, field: F, selection: Select<T, F>): Flow<RowOf<T>[F][]> {
    return (yield* this.find(table, { ...selection, fields: [field] })).map((row) => row[field]);
  }

  /** Those of the values that `where` lists for `per` for which there is a row. */
  *having<T extends TableName, F extends Own<T>>(table: T, per: F, selection: Select<T, F>): Flow<Set<RowOf<T>[F]>> {
    return new Set(yield* this.values(table, per, { ...selection, per, limit: 1 }));
  }

  *jobs(table: JobTable, selection: Select<JobTable, never>): Flow<Job[]> {
    const jobs = (yield* this.find(table, selection)) as Job[];
    for (const job of jobs) if (job.finishedAt === undefined) Object.assign(job, unfinished);
    return jobs;
  }

  /** The value of each probe, or null, and the time. A store may read them all at once. */
  *firsts(probes: Probe[]): Flow<{ now: number; values: unknown[] }> {
    if (this.shortcuts.firsts)
      return yield* this.shortcuts.firsts(probes.map((one) => (fitsNothing(one[2].where) ? null : one)));
    const values: unknown[] = [];
    for (const [table, field, selection] of probes)
      values.push((yield* this.values(table, field as never, { ...selection, limit: 1 } as never))[0] ?? null);
    return { now: yield* this.now(), values };
  }

  *insert<T extends TableName>(table: T, rows: readonly Omit<RowOf<T>, Drawn<T>>[], wantsIds = false): Flow<string[]> {
    return rows.length ? yield* wait(this.rows.insert(tables[table], rows, wantsIds)) : [];
  }

  *put<T extends TableName>(table: T, rows: readonly RowOf<T>[]): Flow<void> {
    if (rows.length) yield* wait(this.rows.put(tables[table], rows as never));
  }

  *update<T extends TableName, F extends Own<T>>(
    table: T,
    rows: readonly (Partial<RowOf<T>> & Pick<RowOf<T>, F>)[],
    fields: readonly F[],
    where?: Where<FieldOf<T>>,
  ): Flow<number> {
    return rows.length && fields.length ? yield* wait(this.rows.update(tables[table], rows, fields, where)) : 0;
  }

  *delete<T extends TableName>(table: T, where: Where<FieldOf<T>>): Flow<number> {
    return fitsNothing(where) ? 0 : yield* wait(this.rows.delete(tables[table], where));
  }

  *lockKeys<T extends TableName>(table: T, rows: readonly RowOf<T>[]): Flow<RowOf<T>[]> {
    return rows.length ? ((yield* wait(this.rows.lockKeys(tables[table], rows as never))) as never) : [];
  }

  /** Reads what is committed at this moment, even from inside a caller's old snapshot. */
  latest<T>(read: Script<T>): Flow<T> {
    return this.shortcuts.latest?.(read) ?? read(this);
  }
}

type Drawn<T> = T extends "jobs"
  ? "id" | "position"
  : T extends "nudges" | "deferred_nudges" | "marks" | "failure_notices" | "inbox" | "pipelines"
    ? "id"
    : never;

export const idsOf = (rows: readonly { id: string }[]) => rows.map(({ id }) => id);

/** The names that start with this. The rest of such a name is base64url. */
export const startingWith = (prefix: string) => ({ gte: prefix, lt: `${prefix}~` });

/** Turns a generator into a function that is synchronous if the store is. */
export const driven =
  <Args extends unknown[], T>(script: (...args: Args) => Flow<T>) =>
  (...args: Args) =>
    drive(script(...args));
