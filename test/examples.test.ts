import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { onePerAdapter } from "./support/databases.js";
import { root, runScript } from "./support/run-script.js";

// The files at the top of examples/ are what the examples share.
const examples = readdirSync(join(root, "examples"), { recursive: true, encoding: "utf8" }).filter(
  (path) => path.endsWith(".js") && dirname(path) !== ".",
);

test("there are examples to run", () => {
  expect(examples).not.toEqual([]);
});

describe.each(onePerAdapter)("$name", (database) => {
  test.each(examples)("%s passes its own checks and exits", async (example) => {
    const { code, output } = await runScript([join("examples", example)], database);
    expect(code, output).toBe(0);
  });
});
