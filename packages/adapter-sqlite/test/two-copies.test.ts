import { copyFileSync, existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { sqlite } from "@strandwork/adapter-sqlite";
import Database from "better-sqlite3";
import { describe } from "vitest";
import { on } from "../../../test/adapters/support.js";
import { twoCopies } from "./two-copies.js";

const binding = createRequire(import.meta.url).resolve("better-sqlite3/build/Release/better_sqlite3.node");

describe.for(on("sqlite"))("better-sqlite3 beside a second install of itself", (database) => {
  const nativeBinding = join(dirname(database.url.slice("sqlite:".length)), "second-copy.node");
  if (!existsSync(nativeBinding)) copyFileSync(binding, nativeBinding);
  twoCopies(
    database,
    (filename) => sqlite({ filename }),
    (path) => new Database(path),
    (path) => new Database(path, { nativeBinding }),
  );
});
