import { BaseSequencer } from "vitest/node";

/** The files that take about a minute or more, the longest first. */
const longest = [
  "conformance-tests/test/mariadb",
  "conformance-tests/test/mysql",
  "conformance-tests/test/postgres",
  "conformance-tests/test/row-locks",
  "test/upgrades/sleepers",
  "conformance-tests/test/lmdb",
  "test/upgrades/migrating",
  "packages/dashboard/test/browser",
  "conformance-tests/test/sqlite",
  "test/upgrades/added-rows",
  "test/examples",
  "test/load/bytes",
  "test/load/admission",
  "test/faults/failover",
];

function rankOf({ moduleId }) {
  const rank = longest.findIndex((path) => moduleId.endsWith(`/${path}.test.ts`));
  return rank < 0 ? longest.length : rank;
}

/** With no earlier run to go by, vitest starts the largest files first, and the longest here are a few lines each. */
export class LongestFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((a, b) => rankOf(a) - rankOf(b));
  }
}
