import { type Awaitable, type Hint, type Store, type Work, wait } from "@strandwork/core/internal";
import type { WholeDialect } from "./dialect/sql-dialect.js";
import type { Driver } from "./driver.js";
import { driverApart } from "./driver-apart.js";
import type { Executor } from "./executor/executor.js";
import { Lookout } from "./executor/lookout.js";
import { ScriptRunner } from "./executor/script-runner.js";
import { RecentCounts } from "./jobs/loads.js";
import type { SqlRows } from "./rows/rows.js";
import { type Origin, rowsWithShortcuts } from "./rows/shortcuts.js";
import { migrate } from "./schema/migrate.js";
import type { Script, Session } from "./statements/session.js";

export interface SqlStore extends Store<SqlRows> {
  readonly executor: Executor;
  readonly runner: ScriptRunner;
  rowsOn(db: Session, origin: Origin): SqlRows;
}

export function sqlStore(whole: WholeDialect, driver: Driver): SqlStore {
  const executor = whole.executor(driver);
  const { dialect, runSync } = executor;
  const runner = new ScriptRunner(executor);
  const counts = new RecentCounts();
  let closed = false;

  const rowsOn = (db: Session, origin: Origin) => rowsWithShortcuts(db, counts, origin);
  const scriptOf =
    <T>(work: Work<T, SqlRows>, origin: Origin): Script<T> =>
    (db) =>
      wait(work(rowsOn(db, origin)));

  return {
    executor,
    runner,
    rowsOn,
    name: dialect.name,
    migrate: (options) => migrate(executor, options).then(() => runner.verify()),
    close() {
      closed = true;
      return executor.close();
    },
    reopen() {
      // SQLite's connections keep no process alive, and a database in memory can have no other.
      return executor.singleWriter && !closed
        ? { ...this, close: async () => {} }
        : sqlStore(whole, driverApart(driver));
    },
    subscribe(listener) {
      const endings = [runner.hints.subscribe(listener), executor.listen?.(listener), Lookout.keep(executor)];
      return () => {
        for (const end of endings) end?.();
      };
    },

    read: (work, purpose) => runner.run(purpose, scriptOf(work, "own")),
    write(work, purpose, producing) {
      if (!producing) return runner.run(purpose, scriptOf(work, "own"));
      return runner.produce(
        purpose === "impatient" && executor.singleWriter ? "guarded" : purpose,
        scriptOf(work, "own"),
      );
    },
    writeSync:
      runSync &&
      (<T>(work: Work<T, SqlRows>, tx: unknown) =>
        runSync.call(executor, tx, runner.forCaller(scriptOf(work, tx === undefined ? "own" : "caller"))) as T),

    join: (tx, work, lease) =>
      runner.join(tx, function* (db) {
        // Before the job is locked, since the process can freeze between any two statements.
        if (lease !== undefined && dialect.endIfStalled) yield* db.query(dialect.endIfStalled(lease));
        return yield* scriptOf(work, "caller")(db);
      }),

    async lend<T>(
      use: (tx: unknown) => Awaitable<T>,
      finish: (result: T, rows: SqlRows) => Awaitable<boolean>,
      lease: number,
    ) {
      let hints: Iterable<Hint> = [];
      const ending = (result: T) => (db: Session) => {
        hints = db.hints;
        return wait(finish(result, rowsOn(db, "handler")));
      };
      const committed = await executor.transact(use, ending, lease);
      if (committed) runner.hints.send(hints);
      return committed;
    },
  };
}
