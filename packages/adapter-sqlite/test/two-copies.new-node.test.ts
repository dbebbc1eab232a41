import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { sqlite } from "@strandwork/adapter-sqlite";
import { describe } from "vitest";
import { on } from "../../../test/adapters/support.js";
import { twoCopies } from "./two-copies.js";

const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
// The repository's own better-sqlite3 is compiled for the oldest Node. MikroORM's runs on any.
const mikroOrm = new URL("../../../node_modules/@mikro-orm/sqlite/", import.meta.url);
const Database = createRequire(fileURLToPath(mikroOrm))("better-sqlite3");

const builtIn = (path) => new DatabaseSync(path);
const installed = (path) => new Database(path);

describe.for(on("sqlite"))("node:sqlite beside better-sqlite3", (database) => {
  twoCopies(database, (filename) => sqlite({ filename, driver: "node:sqlite" }), builtIn, installed);
});

describe.for(on("sqlite"))("better-sqlite3 beside node:sqlite", (database) => {
  function adapterOn(filename) {
    const db = installed(filename);
    const adapter = sqlite({ database: db });
    db.close();
    return adapter;
  }
  twoCopies(database, adapterOn, installed, builtIn);
});
