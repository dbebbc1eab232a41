import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";

test("payloads and results are inferred, and the compiler refuses those that do not fit", () => {
  const tsc = join(import.meta.dirname, "../../../node_modules/typescript/bin/tsc");
  const project = join(import.meta.dirname, "types");
  const { stdout, status } = spawnSync(process.execPath, [tsc, "-p", project], { encoding: "utf8" });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});
