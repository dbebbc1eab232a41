import { defineConfig } from "vitest/config";
import { LongestFirst } from "./test/support/longest-first.js";

const everything = ["test/**/*.test.ts", "packages/*/test/**/*.test.ts", "conformance-tests/test/**/*.test.ts"];

/** What `npm run check` runs, on SQLite alone. */
const quick = [
  "conformance-tests/test/{memory,sqlite}.test.ts",
  "packages/core/test/**/*.test.ts",
  "test/exports.test.ts",
  "test/upgrades/stores.test.ts",
];

/** These need a newer Node than the oldest that is supported. `npm run test:new-node` runs them. */
const newNode = ["**/*.new-node.test.ts"];

export default defineConfig(({ mode }) => ({
  test: {
    include: { quick, "new-node": newNode }[mode] ?? everything,
    exclude: ["**/node_modules/**", "**/.*/**", ...(mode === "new-node" ? [] : newNode)],
    globalSetup: "test/support/global-setup.js",
    // Tests stay on this machine. With this set, each of the many processes that they start reads every certificate.
    env: { NODE_EXTRA_CA_CERTS: "" },
    // Many tests make jobs fail on purpose, and the default logger prints each.
    silent: "passed-only",
    // Tests mostly wait for a database, so more files than cores can run at once.
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    testTimeout: 60_000,
    hookTimeout: 120_000,
    teardownTimeout: 30_000,
    // Node loads the built packages itself, once, as it does for an application.
    server: { deps: { external: [/\/(packages\/[^/]+|conformance-tests)\/dist\//] } },
  },
}));
