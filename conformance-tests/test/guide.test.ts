import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { transformSync } from "esbuild";
import { afterAll, test } from "vitest";
import { areas } from "../src/cases/index.js";
import { Runner } from "../src/runner.js";

const root = join(import.meta.dirname, "../..");
const { resolve } = createRequire(join(root, "package.json"));

const [, example] = readFileSync(join(root, "docs/writing-a-backend.md"), "utf8").match(/^```ts\n(.*?)^```/ms);
const linked = example.replace(/(?<= from ")[^"]+(?=";$)/gm, (name) => resolve(name));
const folder = mkdtempSync(join(tmpdir(), "strandwork-guide-"));
const file = join(folder, "backend.mjs");
writeFileSync(file, transformSync(linked, { loader: "ts" }).code);
const { backend } = await import(pathToFileURL(file).href).finally(() => rmSync(folder, { recursive: true }));

// It has no optional part, so this also shows that every case declares what it needs.
const runner = await Runner.open({ backend });
afterAll(() => runner.close());

// The few cases with a time limit of their own are long ones, and the example is not built for speed.
for (const testCase of Object.values(areas).flat()) {
  if (testCase.timeout || runner.unmetNeeds(testCase).length) continue;
  test(`the guide's backend: ${testCase.name}`, ({ signal }) => runner.run(testCase, { signal }));
}
