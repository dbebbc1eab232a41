import { UnsupportedError } from "@strandwork/core";
import type { Finding } from "@strandwork/core/backend";
import type { Executor } from "../executor/executor.js";
import { checkCounters } from "../schema/counters.js";
import { currentVersion, latestVersion, schemaError } from "../schema/migrate.js";

export async function diagnose(executor: Executor): Promise<Finding[]> {
  const { dialect } = executor;
  try {
    return await executor.run("report", function* (db) {
      const server = yield* dialect.checkServer(db);
      const version = yield* currentVersion(db);
      const schema: Finding =
        version === latestVersion(dialect)
          ? { check: "schema", level: "ok", message: `Version ${version}` }
          : { check: "schema", level: "error", message: schemaError(dialect, version).message };
      const settings = yield* dialect.diagnose(db);
      const counters =
        version && dialect.counters
          ? yield* checkCounters(db, dialect.counters, (table) => dialect.tableExists(db, table))
          : [];
      return [{ check: "version", level: "ok", message: server }, schema, ...settings, ...counters];
    });
  } catch (error) {
    if (error instanceof UnsupportedError) return [{ check: "version", level: "error", message: error.message }];
    throw error;
  }
}
