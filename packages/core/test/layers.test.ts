import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

const src = join(import.meta.dirname, "../src");

const importsOf = (file) =>
  Array.from(readFileSync(file, "utf8").matchAll(/\b(?:from|import)\s*\(?"(\.[^"]+)"/g), ([, path]) =>
    join(dirname(file), path),
  );

/** The package's index counts, since it exports the client. */
const isOfClient = (path) => path.startsWith(join(src, "client") + sep) || path === join(src, "index.js");

// The linter's rule against cycles passes over imports of types.
test.each(["job", "worker", "producer", "pipelines", "policy", "backend", "verbs", "support"])(
  "no file in %s imports from client, not even a type",
  (folder) => {
    const files = readdirSync(join(src, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => join(src, folder, name));
    expect(files.flatMap(importsOf)).not.toEqual([]);
    expect(files.filter((file) => importsOf(file).some(isOfClient))).toEqual([]);
  },
);
