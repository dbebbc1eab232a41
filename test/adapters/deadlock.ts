import mysql from "mysql2/promise";
import { expect } from "vitest";
import { run } from "./support.js";

export async function createContested(url) {
  await run(url, "create table contested (id int primary key, n int)");
  await run(url, `insert into contested values ${Array.from({ length: 50 }, (_, id) => `(${id}, 0)`).join(", ")}`);
}

/** Makes the InnoDB transaction in which `execute` runs the victim of a deadlock, and swallows the error. */
export async function loseDeadlock(url, execute) {
  const rival = await mysql.createConnection(url);
  try {
    await execute("update contested set n = n + 1 where id = 0");
    // The victim is the transaction that has written less.
    await rival.query("begin");
    await rival.query("update contested set n = n + 1 where id > 1");
    const [lost] = await Promise.allSettled([
      execute("update contested set n = n + 1 where id = 2"),
      rival.query("update contested set n = n + 1 where id = 0"),
    ]);
    expect(lost.reason.cause ?? lost.reason).toMatchObject({ errno: 1213 });
  } finally {
    await rival.query("rollback");
    await rival.end();
  }
}
