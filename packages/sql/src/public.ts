import type { Backend } from "@strandwork/core/backend";
import type { Subject } from "@strandwork/core/testing";
import { z } from "zod";
import { backendOver } from "./backend.js";
import type { SqlDialect, WholeDialect } from "./dialect/sql-dialect.js";
import type { Driver } from "./driver.js";
import { parseOptions } from "./options/options.js";
import { subjectOver, temporaryName } from "./subject.js";

export type { SqlDialect } from "./dialect/sql-dialect.js";
export type * from "./driver.js";

const method = z.custom((value) => typeof value === "function", "expected a function");
const dialect = z.custom<WholeDialect>(
  (value) => typeof (value as WholeDialect | null)?.executor === "function",
  "expected postgresDialect(), mysqlDialect() or sqliteDialect()",
);
const driver = z.object({ acquire: method, query: method, release: method, adopt: method, errorCode: method });

/** A backend that reaches one of the three databases through a driver of your own. */
export function sqlBackend<Connection extends object>(options: {
  dialect: SqlDialect;
  driver: Driver<Connection>;
}): Backend {
  const parsed = parseOptions(z.strictObject({ dialect, driver }), options);
  return backendOver(parsed.dialect, options.driver);
}

/** Temporary tables for the conformance suite. `driver` makes a new driver, with connections of its own, at each call. */
export async function sqlSubject<Connection extends object>(options: {
  dialect: SqlDialect;
  driver: () => Driver<Connection>;
}): Promise<Subject> {
  const temporary = parseOptions(z.strictObject({ dialect, driver: method }), options).dialect.renamed(temporaryName());
  const { begin, cleanUp, ...testing } = temporary.testing;
  let embedded: boolean | undefined;
  const subject = await subjectOver({
    ...testing,
    connect: () => backendOver(temporary, options.driver()),
    open() {
      const driver = options.driver();
      embedded = driver.embedded;
      return temporary.executor(driver);
    },
    async begin(isolation) {
      const own = options.driver();
      const tx = await own.acquire({ dedicated: true });
      const run = async (statement: string) => own.query(tx, statement, []);
      const end = (statement: string) => async () => {
        try {
          await run(statement);
        } finally {
          own.release(tx, false);
          await own.close?.();
        }
      };
      await begin(run, isolation, own);
      return { tx, commit: end("commit"), rollback: end("rollback") };
    },
  });
  // The cases that begin a transaction look at the queue from outside it, which takes a second connection.
  if (embedded) {
    delete subject.begin;
    subject.sharesClock = true;
  }
  if (!cleanUp) return subject;
  return {
    ...subject,
    async destroy() {
      await subject.destroy?.();
      const own = options.driver();
      cleanUp(own);
      await own.close?.();
    },
  };
}
