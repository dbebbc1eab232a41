import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts", "packages/*/test/**/*.test.ts", "conformance-tests/test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.js",
    // Tests mostly wait for a database, so more files than cores can run at once.
    maxWorkers: 3,
    testTimeout: 60_000,
    hookTimeout: 120_000,
    teardownTimeout: 30_000,
    // Node loads the built packages itself, once, as it does for an application.
    server: { deps: { external: [/\/(packages\/[^/]+|conformance-tests)\/dist\//] } },
  },
});
