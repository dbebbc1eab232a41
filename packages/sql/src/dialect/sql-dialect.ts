import type { Flow } from "@strandwork/core/internal";
import type { Driver } from "../driver.js";
import type { Executor } from "../executor/executor.js";
import type { Session } from "../statements/session.js";

/** What one kind of server needs, and where the queue's tables are. Only Strandwork makes these. */
export interface SqlDialect {
  readonly name: string;
}

/** What a `SqlDialect` holds. It is no public API. */
export interface WholeDialect extends SqlDialect {
  executor(driver: Driver): Executor;
  /** The same dialect, with its tables under this name. */
  renamed(name: string): WholeDialect;
  readonly testing: TestingRules;
}

/** What the conformance suite needs to do beside the backend. */
export interface TestingRules {
  readonly isolationLevels: string[];
  readonly singleWriter?: boolean;
  /** Opens an application's transaction, which has its snapshot from then on. */
  begin(run: (statement: string) => Promise<unknown>, isolation: string | undefined, driver: Driver): Promise<void>;
  raiseIds(db: Session, id: bigint): Flow<void>;
  countLockWaits?(db: Session): Flow<number | undefined>;
  drop(db: Session): Flow<void>;
  /** Removes what lies outside the database, once the tables are dropped. */
  cleanUp?(driver: Driver): void;
}
