import { describe, expect, test } from "vitest";
import { startServer, UnavailableError } from "../../scripts/servers/index.js";
import { query } from "../../scripts/servers/query.js";
import { databases, freshStore } from "./databases.js";

describe.each(databases.filter(({ name }) => name !== "sqlite"))("$name", (database) => {
  test("is the server that its name says", async () => {
    const store = await freshStore(database);
    const [{ version }] = await query(store.url, "SELECT version() AS version");
    await store.destroy();
    expect(version).toMatch({ postgres: /^PostgreSQL/, mysql: /^\d(?!.*MariaDB)/, mariadb: /MariaDB/ }[database.name]);
  });
});

test("a server that cannot be found is refused with how to get it", async () => {
  const error = await startServer("mariadb", { bin: import.meta.dirname }).catch((error) => error);
  expect(error).toBeInstanceOf(UnavailableError);
  expect(error.message).toMatch(/apt install mariadb-server.*STRANDWORK_MARIADB_URL/);
});
