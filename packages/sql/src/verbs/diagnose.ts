import { UnsupportedError } from "@strandwork/core";
import { type Finding, storeFormat } from "@strandwork/core/backend";
import type { Executor } from "../executor/executor.js";
import { checkCounters } from "../schema/counters.js";
import { formatOf, schemaError } from "../schema/format.js";

export async function diagnose(executor: Executor): Promise<Finding[]> {
  const { dialect } = executor;
  try {
    return await executor.run("report", function* (db) {
      const server = yield* dialect.checkServer(db);
      const version = yield* formatOf(db);
      const schema: Finding =
        version === storeFormat
          ? { check: "schema", level: "ok", message: `Version ${version}` }
          : { check: "schema", level: "error", message: schemaError(dialect, version).message };
      const settings = yield* dialect.diagnose(db);
      const counters = version === storeFormat && dialect.counters ? yield* checkCounters(db, dialect.counters) : [];
      return [{ check: "version", level: "ok", message: server }, schema, ...settings, ...counters];
    });
  } catch (error) {
    if (error instanceof UnsupportedError) return [{ check: "version", level: "error", message: error.message }];
    throw error;
  }
}
