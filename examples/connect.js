import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "@strandwork/core";
import { backendFor } from "./backend.js";

function temporaryFile() {
  const folder = mkdtempSync(join(tmpdir(), "strandwork-example-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return `sqlite:${join(folder, "jobs.db")}`;
}

export const databaseUrl = process.env.DATABASE_URL || temporaryFile();

/** A migrated client on DATABASE_URL, or else on a temporary SQLite file. */
export async function connect(options = {}) {
  const client = createClient({ backend: backendFor(databaseUrl), ...options });
  await client.migrate();
  return client;
}
