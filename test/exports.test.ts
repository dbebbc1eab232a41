import { readFileSync } from "node:fs";
import { createClient } from "strandwork";
import { memory } from "strandwork/testing";
import { expect, test } from "vitest";

const reference = readFileSync(new URL("../docs/api.md", import.meta.url), "utf8");
const wrappers = ["fromDrizzle", "fromKysely", "fromMikroOrm", "fromPrisma", "fromSequelize", "fromTypeorm"];

// Applications depend on these. Add to them with care, and remove none.
const exported = {
  strandwork: [
    "AbortedError",
    "ConflictError",
    "LockHeldError",
    "PermanentError",
    "RefusedError",
    "SchemaError",
    "StepError",
    "StrandworkError",
    "UnavailableError",
    "UnknownOutcomeError",
    "UnsupportedError",
    "UnwindingError",
    "ValidationError",
    "createClient",
    "defineJob",
    "definePipeline",
    "jobStates",
  ],
  "strandwork/postgres": [...wrappers, "postgres"],
  "strandwork/mysql": [...wrappers, "mysql", "queueTables"],
  "strandwork/sqlite": [...wrappers, "queueTables", "sqlite"],
  "strandwork/sql": ["mysqlDialect", "postgresDialect", "sqlBackend", "sqlSubject", "sqliteDialect"],
  "strandwork/testing": ["createTestClient", "memory", "storeSubject"],
  "strandwork/otel": ["openTelemetry"],
  "strandwork/dashboard": ["createDashboard", "serveDashboard"],
  "strandwork/conformance": ["defineConformanceSuite"],
};

test.each(Object.entries(exported))("%s exports what the reference lists, and no more", async (entry, names) => {
  expect(Object.keys(await import(entry)).sort()).toEqual(names);
  expect(names.filter((name) => !reference.includes(`\`${name}\``))).toEqual([]);
});

test("strandwork/backend exports what the author of a store needs, and no more", async () => {
  const names = `ConflictError RefusedError SchemaError UnavailableError UnknownOutcomeError
    backendFrom fits indexKeysOf keyOf select stages tables`;
  expect(Object.keys(await import("strandwork/backend")).sort()).toEqual(names.split(/\s+/).sort());
});

test.each(["jobs", "events", "queues", "workers", "limits", "tenants", "locks", "schedules", "pipelines"])(
  "the reference has every method of client.%s",
  (name) => {
    const section = reference.split(`### client.${name}\n`)[1].split("\n#")[0];
    const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(createClient({ backend: memory() })[name]));
    expect(methods.filter((method) => !section.includes(`\`${method}(`))).toEqual(["constructor"]);
  },
);
