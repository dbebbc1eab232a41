import type { Awaitable, Flow } from "@strandwork/core/internal";
import type { Dialect } from "../dialect/dialect.js";
import type { Mode } from "../executor/modes.js";
import type { TableName } from "../schema/tables.js";
import { type Connection, Queries, type Row } from "./queries.js";
import { nothing, type Sql, sql } from "./sql.js";

export type Script<T> = (db: Session) => Flow<T>;

/** Runs a script on a connection that is in no caller's transaction. The mode is `read` by default. */
export type Elsewhere = <T>(script: Script<T>, mode?: Mode) => Awaitable<T>;

/** One connection, for the length of one script. */
export class Session extends Queries {
  /**
   * Set in a caller's transaction, whose own reads may see an old snapshot or take locks.
   * Gives a way to read what is committed now, or `undefined` if this session's own reads will do.
   */
  committed: (() => Flow<Elsewhere | undefined>) | undefined;
  /** In a caller's transaction, stands for its connection, if that is known. */
  connectionIdentity: object | undefined;
  /** Set where a held key must fail the script at once, and an insert cannot be told not to wait. */
  triesLocksFirst = false;
  /** Set where no statement waits for a lock, so that the time at which one began is as good as the time after it. */
  impatient = false;
  /** The time of the last `lockKeys`, if the session is `impatient`. It saves asking for the time. */
  lockedAt: number | undefined;

  constructor(
    override readonly dialect: Dialect,
    connection: Connection,
  ) {
    super(dialect, connection);
  }

  override get inCallersTransaction(): boolean {
    return this.committed !== undefined;
  }

  *pick(table: TableName, key: "id" | "name", values: readonly string[], columns: Sql, lock = nothing): Flow<Row[]> {
    return values.length
      ? yield* this.all(sql`select ${columns} from ${this.dialect.pick(table, key, values)} ${lock}`)
      : [];
  }
}

export const numberOrNull = (value: unknown) => (value === null || value === undefined ? null : Number(value));
export const textOrNull = (value: unknown) => (value === null || value === undefined ? null : String(value));
