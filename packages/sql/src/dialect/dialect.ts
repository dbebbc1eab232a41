import type {
  Claim,
  ClaimRef,
  ClaimRequest,
  Finding,
  Flow,
  JobRow,
  Settled,
  StepStored,
  StepWrite,
} from "@strandwork/core/internal";
import type { Counters } from "../schema/counters.js";
import type { TableName } from "../schema/tables.js";
import type { Batch } from "../statements/batch.js";
import type { Queries, Row, Spelling } from "../statements/queries.js";
import type { Sql } from "../statements/sql.js";

/** A spot in claim order. */
export interface Bookmark {
  priority: number;
  orderAt: number;
  id: string;
}

/** Where a claim looks: in the request's queues, perhaps only beyond a bookmark, or at these ids, each with its queue. */
export type Among = { after?: Bookmark; ids?: undefined } | { ids: Map<string, string>; after?: undefined };

/** In claim order. */
export type Claimed = (Claim & Bookmark)[];

/** The most that a completion may do for the next job of its strand: nudge it, make it ready, or claim it. The last goes for slots too. */
export type Successors = "nudge" | "ready" | ClaimRequest;

/** How one database makes the tables, and upgrades those of an older format. Names are as they are stored. */
export interface SchemaStatements {
  /** What must come before the first table. */
  readonly setUp: string[];
  isSetUp(db: Queries): Flow<boolean>;
  /** These statements, and those of the functions, can be run twice. */
  readonly tables: Record<TableName, string[]>;
  readonly functions: string[];
  /** An expression for a random integer of up to 48 bits. */
  readonly random: string;
  rename(tables: [from: string, to: string][]): string[];
  /** Gives the new tables what the old ones, which are set aside, had beside their rows. It can be run twice. */
  takeOver(forebears: [table: TableName, old: string][]): string[];
  /** Ends an insert, so that it passes over a row whose key is taken. The column is any of that table's, in full. */
  unlessStored(column: string): string;
  /** Has the table draw its next id where the old one would have. */
  carryCounter(old: string, table: TableName): string[];
  /** For a database that keeps the leases in another place: the statements that upgrade them there. */
  readonly leasesApart?: string[];
}

export interface GapLocking {
  /** As `skipLocked`, for a shared lock. */
  readonly shared: Sql;
  /** Whether this is how `nowait` refuses a row that is locked. */
  wouldWait(error: unknown): boolean;
}

/** How one database spells, and locks, what the shared verbs ask for. */
export interface Dialect extends Spelling {
  readonly name: string;
  /** A job's position in its strand, as the strand index has it. */
  readonly position: Sql;
  /** These two end a select of the table `t`. */
  readonly forUpdate: Sql;
  readonly skipLocked: Sql;
  /** Set if a caller's transaction may lock whatever it reads, and the gaps too. */
  readonly gapLocking?: GapLocking;
  /** Locks those of the jobs that are free, and keeps no lock on one that turns out to be claimed. Gives their ids. */
  lockUnclaimed?(db: Queries, ids: string[]): Flow<string[]>;
  /** Joins a table as `t`, looking each row so far up in the index named, whatever the statistics say. */
  lookUp(table: TableName, index: string, condition: Sql): Sql;
  /** Comes before `pick` in a delete. */
  readonly deleteFrom: Sql;
  /** Whether `upsert` can be followed by a `returning` clause. */
  readonly returns: boolean;
  /** Whether a comparison of rows, such as `(a, b) > (1, 2)`, bounds a scan of an index. */
  readonly seeksByRow: boolean;
  /** Whether the ids that a transaction drew are drawn again after it rolls back. */
  readonly reusesIds: boolean;
  /** The column, in a form for which a planner without statistics will not choose an index. */
  unindexed(column: string): string;
  /** Reads text that another program wrote, whatever its type and the connection's character set. */
  asUtf8(expression: string): string;
  /** A condition, for reads that take no lock. */
  among(column: string, type: "id" | "key", values: readonly string[]): Sql;
  /** The table as `t`, and a `where`, touching only the rows whose primary keys begin with these values. */
  pick(table: TableName, column: string, values: readonly string[]): Sql;
  /** The keys as a table, and the expression for each. */
  keyTable(keys: readonly string[], type?: "id" | "key"): { from: Sql; key: Sql };
  /** An expression for whether the text in the column has this in it. */
  contains(column: string, text: string): Sql;
  /** The text in the column with its letters A to Z in lower case, and perhaps others, for `contains`. */
  lowered(column: string): string;
  /** Runs the query once for each key, and gives all the rows. */
  forEach(db: Queries, keys: readonly string[], query: (key: Sql) => Sql, type?: "id" | "key"): Flow<Row[]>;
  insert(db: Queries, batch: Batch): Flow<void>;
  /** Inserts rows and any nudges, and gives the ids that the rows drew, in order. */
  insertDrawing(db: Queries, rows: Batch, nudges?: Batch): Flow<string[]>;
  /** A quicker way to insert one job that is ready now, and has only a name, queue, tag, priority and settings. */
  insertReady?(db: Queries, row: JobRow): Flow<string>;
  /** Whether `insertDrawing` of these jobs needs no transaction around it. */
  insertsAtOnce(jobs: Batch, nudges: Batch | undefined): boolean;
  /** The first column is the id. An expression may call the table `t`. */
  update(db: Queries, batch: Batch): Flow<void>;
  /** Inserts in order. A row whose primary key is taken is locked, and has the columns named replaced. */
  upsert(batch: Batch, primaryKey: string[], replace: string[]): Sql;
  /** Deletes the ids that a query gives, if the database can then return the rows. */
  deleteFirst?(table: TableName, ids: Sql): Sql;
  /** Another way for a claim to read the jobs, as `t`, through the stage index, whose entries go by the name `entry`. */
  readonly stageScan?: { from: Sql; entry: Sql };
  /** Claims in one statement, if the database can. */
  claim?(db: Queries, request: ClaimRequest, token: string, among: Among): Flow<Claimed>;
  /** Deletes completed jobs and nudges their keys in one statement, if the database can. */
  complete?(db: Queries, claims: ClaimRef[], successors: Successors): Flow<Settled>;
  /** Stores the outcomes of `ctx.step` in one statement, if the database can. It may leave any to the general path. */
  storeSteps?(db: Queries, writes: StepWrite[]): Flow<(StepStored | undefined)[]>;
  /** Another way to delete one claimed job that has no key or pipeline, in `ctx.transaction`. Says whether it did. */
  deleteIfPlain?(db: Queries, claim: ClaimRef): Flow<boolean>;
  /** Has the server end a caller's transaction that is idle for this many milliseconds, if it can for that one alone. */
  endIfStalled?(ms: number): Sql;
  /** Whether deleted rows stay in an index for a while, so that a claim gains by starting beyond them. */
  readonly keepsDeadRows: boolean;

  readonly schema: SchemaStatements;
  /** A table's name in the database, with the store's schema or prefix. */
  qualified(storedName: string): string;
  /** Differs between any two stores, and between a store and its copy in another database or file. */
  storeName(db: Queries): Flow<string>;
  /** Set if an insert of jobs that is one statement heeds `requiredStore`. `refused` tells the error that it then throws. */
  readonly insertChecksStore?: { refused(error: unknown): boolean };
  /** Whether a connection can go on to another database. */
  readonly changesDatabase?: true;
  tableExists(db: Queries, storedName: string): Flow<boolean>;
  /** Runs one step of a migration while no other process does. A step that changes no table's form is atomic. */
  migrating<T>(db: Queries, step: () => Flow<T>): Flow<T>;
  /** Gives the server's name and version. Throws `UnsupportedError` if it is too old. */
  checkServer(db: Queries): Flow<string>;
  diagnose(db: Queries): Flow<Finding[]>;
  /** How to read and raise the counters that draw ids, if a copy of the rows can leave them behind. */
  readonly counters?: Counters;
}
