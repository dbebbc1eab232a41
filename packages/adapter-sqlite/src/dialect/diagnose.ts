import type { Finding, Flow } from "@strandwork/core/internal";
import { type Queries, sql } from "@strandwork/sql";
import { syncLevels } from "../executor/application.js";

/** `shared` is the `synchronous` of the application's connections, or `Infinity` if the adapter knows of none. */
function durability(own: number, shared: number): Pick<Finding, "level" | "message"> {
  if (own < syncLevels.full)
    return { level: "warning", message: "It is not full: a power cut can lose the latest jobs" };
  if (shared < syncLevels.full) {
    const risk = "a power cut can lose its latest commits, and the jobs in them";
    return { level: "warning", message: `It is not full on the application's connection: ${risk}` };
  }
  const others = `on the queue's own connections. On any other, run "pragma synchronous = full"`;
  return { level: "ok", message: shared === Infinity ? `full ${others}` : "full" };
}

export function* diagnose(db: Queries, shared: number): Flow<Finding[]> {
  const mode = (yield* db.first(sql`pragma journal_mode`))?.journal_mode;
  const own = Number((yield* db.first(sql`pragma synchronous`))?.synchronous);
  return [
    { check: "journal_mode", level: mode === "wal" || mode === "memory" ? "ok" : "warning", message: String(mode) },
    { check: "synchronous", ...durability(own, shared) },
  ];
}
