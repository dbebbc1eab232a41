import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { assemble } from "./assemble.js";

// Neither tsc nor turbo removes the output of a source file that is gone, and turbo would cache it with the rest.
const root = new URL("..", import.meta.url);
const packages = readdirSync(new URL("packages", root)).map((name) => `packages/${name}`);
for (const folder of [...packages, "conformance-tests"]) {
  rmSync(new URL(`${folder}/dist`, root), { recursive: true, force: true });
}

const turbo = fileURLToPath(import.meta.resolve("turbo/bin/turbo"));
const { status } = spawnSync(process.execPath, [turbo, "run", "build", "--output-logs=errors-only"], {
  stdio: "inherit",
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1" },
});
if (status === 0) assemble();
process.exitCode = status ?? 1;
