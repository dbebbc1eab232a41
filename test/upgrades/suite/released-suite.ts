import { join } from "node:path";
import { test } from "vitest";
import { oneServer } from "../../support/databases.js";
import { releasedPrograms } from "../release/unpack.js";

/** The release's cases, unchanged. The client and the worker that they import are today's. */
export const { defineConformanceSuite } = await import(join(releasedPrograms, "conformance-tests/src/index.ts"));

export function defineSuiteOn(name, createSubject) {
  const database = oneServer.find((candidate) => candidate.name === name);
  if (!database) return test.skip(`${name} is not among this run's databases, or needs STRANDWORK_LONG=1`);
  defineConformanceSuite({
    name: `the release's suite on ${name}`,
    quick: !process.env.STRANDWORK_LONG,
    subject: () => createSubject(database.url),
  });
}
