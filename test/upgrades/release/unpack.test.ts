import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builds, releasedPrograms } from "./unpack.js";

const coreSeenFrom = (...path) => createRequire(join(...path)).resolve("@strandwork/core");

// Were these mixed up, every upgrade test would pass by comparing a version with itself.
test("the release runs on its own packages, and its programs on today's", () => {
  const core = "packages/core/dist/index.js";
  expect(coreSeenFrom(builds.released, "packages/sql/dist/index.js")).toBe(join(builds.released, core));
  expect(coreSeenFrom(builds.released, "entries/index.js")).toBe(join(builds.released, core));
  expect(coreSeenFrom(releasedPrograms, "conformance-tests/src/trial.ts")).toBe(join(builds.current, core));
  expect(coreSeenFrom(releasedPrograms, "examples/connect.js")).toBe(join(builds.current, core));
});
