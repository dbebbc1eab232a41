import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { sqlite } from "@strandwork/adapter-sqlite";
import { filenameOf } from "@strandwork/adapter-sqlite/url";
import { expect, test } from "vitest";
import { clientOn, migrated, note, on, storeFor } from "../../../test/adapters/support.js";

test.for([
  ["sqlite:app.db", "app.db"],
  ["sqlite:app.db?mode=rwc", "app.db"],
  ["sqlite://app.db?cache=shared&_busy_timeout=5000", "app.db"],
  ["sqlite://./data/app.db", "./data/app.db"],
  ["sqlite:///srv/app.db", "/srv/app.db"],
  ["sqlite3:db/app.db", "db/app.db"],
  [" SQLite:app.db\r\n", "app.db"],
  ["file:./dev.db?connection_limit=1", "./dev.db"],
  ["file:///srv/my%20shop/app.db", "/srv/my shop/app.db"],
  ["file://localhost/srv/app.db", "/srv/app.db"],
  ["sqlite:100% #1+.db", "100% #1+.db"],
  ["sqlite::memory:", ":memory:"],
  ["sqlite:///:memory:", ":memory:"],
  ["file:app?mode=memory", ":memory:"],
])("%j names %s", ([url, filename]) => {
  expect(filenameOf(url)).toBe(filename);
});

test.for([
  ["sqlite:", "needs the path"],
  ["sqlite://?mode=rwc", "needs the path"],
  ["sqlite:app.db?mode=ro", "read-only"],
  ["app.db", "expected sqlite:PATH"],
])("%j is refused", ([url, message]) => {
  expect(() => sqlite({ url })).toThrow(message);
});

test.for(on("sqlite"))("a URL's options are no part of the file's name, unless that file exists", async (database) => {
  const { url, options } = await storeFor(database);
  const client = await migrated(sqlite({ url: `${url}?mode=rwc` }));
  await client.close();
  expect(readdirSync(dirname(options.filename))).toEqual(["jobs.db"]);

  await (await migrated(sqlite({ filename: `${options.filename}?mode=rwc` }))).enqueue(note);
  expect(await clientOn(sqlite({ url: `${url}?mode=rwc` })).jobs.count()).toBe(1);
});
