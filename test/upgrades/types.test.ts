import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blocksOf, compile } from "../../scripts/compile.js";
import { releasedPrograms } from "./release/unpack.js";

test("the release's manual, backend, suite and type tests compile against today's types", () => {
  const paths = readdirSync(releasedPrograms, { recursive: true, encoding: "utf8" });
  const ending = (suffix) => paths.filter((path) => path.endsWith(suffix)).map((path) => join(releasedPrograms, path));
  const blocks = ending(".md").flatMap((path) => blocksOf({ path, text: readFileSync(path, "utf8") }));
  // The suite's subject is test code, which has no annotations.
  const files = ending(".ts").filter((path) => !path.endsWith("memory-subject.ts"));

  expect(blocks).not.toEqual([]);
  expect(files).toContain(join(releasedPrograms, "own-backend/backend.ts"));
  expect(compile(blocks, files)).toEqual({ status: 0, output: "" });
});
