import { UnsupportedError } from "@strandwork/core";
import { type Finding, storeFormat } from "@strandwork/core/internal";
import type { Executor } from "../executor/executor.js";
import { checkCounters } from "./counters.js";
import { schemaProblem } from "./format.js";

export async function diagnose(executor: Executor): Promise<Finding[]> {
  const { dialect } = executor;
  try {
    return await executor.run("report", function* (db) {
      const server = yield* dialect.checkServer(db);
      const problem = yield* schemaProblem(db);
      const schema: Finding = problem
        ? { check: "schema", level: "error", message: problem.message }
        : { check: "schema", level: "ok", message: `Version ${storeFormat}` };
      const settings = yield* dialect.diagnose(db);
      const counters = !problem && dialect.counters ? yield* checkCounters(db, dialect.counters) : [];
      return [{ check: "version", level: "ok", message: server }, schema, ...settings, ...counters];
    });
  } catch (error) {
    if (error instanceof UnsupportedError) return [{ check: "version", level: "error", message: error.message }];
    throw error;
  }
}
