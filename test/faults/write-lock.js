import Database from "better-sqlite3";
import { until } from "./time.js";

async function canWrite(filename, patience) {
  const database = new Database(filename, { timeout: 0 });
  const attempt = () => {
    try {
      return database.exec("BEGIN IMMEDIATE; ROLLBACK");
    } catch (error) {
      if (!/^SQLITE_(BUSY|PROTOCOL)/.test(error.code)) throw error;
    }
  };
  return until(attempt, patience).finally(() => database.close());
}

/** Whether one of a SQLite queue's two files stayed locked for all of `patience`. */
export async function staysLocked(filename, patience) {
  const free = await Promise.all([filename, `${filename}-leases`].map((file) => canWrite(file, patience)));
  return free.includes(false);
}
