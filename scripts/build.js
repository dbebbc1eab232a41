import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { assemble } from "./assemble.js";

const turbo = fileURLToPath(import.meta.resolve("turbo/bin/turbo"));
const { status } = spawnSync(process.execPath, [turbo, "run", "build", "--output-logs=errors-only"], {
  stdio: "inherit",
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1" },
});
if (status === 0) assemble();
process.exitCode = status ?? 1;
