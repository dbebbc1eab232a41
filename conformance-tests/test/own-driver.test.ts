import { readFileSync } from "node:fs";
import { mysqlDialect } from "@strandwork/adapter-mysql/dialect";
import { sqlSubject } from "@strandwork/sql/public";
import { expect, test } from "vitest";
import { databases } from "../../test/support/databases.js";
import { mariadbDriver } from "./modules/mariadb-driver.js";
import { defineDriverSuite } from "./part-of-suite.js";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

test("the guide shows the driver that is tested here", () => {
  expect(read("../../docs/writing-a-driver.md")).toContain(read("modules/mariadb-driver.ts"));
});

const database = databases.find(({ name }) => name === "mariadb");
if (database) {
  const { hostname: host, port, username: user, password, pathname } = new URL(database.url);
  const config = { host, port: Number(port), user, password, database: pathname.slice(1) };
  defineDriverSuite("the guide's driver", () =>
    sqlSubject({ dialect: mysqlDialect(), driver: () => mariadbDriver(config) }),
  );
}
