import { test } from "vitest";
import { databases } from "../../test/support/databases.js";
import { defineConformanceSuite } from "../src/index.js";

export function defineSuiteOn(name, createSubject) {
  const database = databases.find((candidate) => candidate.name === name);
  if (!database) return test.skip(`${name} is not among this run's databases`);
  defineConformanceSuite({ quick: !process.env.STRANDWORK_LONG, name, subject: () => createSubject(database.url) });
}
