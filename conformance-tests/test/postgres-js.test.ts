import { createSubject } from "@strandwork/adapter-postgres/conformance";
import postgresJs from "postgres";
import { test } from "vitest";
import { databases } from "../../test/support/databases.js";
import { defineDriverSuite } from "./part-of-suite.js";

const database = databases.find(({ name }) => name === "postgres");

if (!database) test.skip("postgres is not among this run's databases");
else
  defineDriverSuite("postgres.js", () =>
    createSubject({ sql: postgresJs(database.url, { transform: postgresJs.camel }) }),
  );
