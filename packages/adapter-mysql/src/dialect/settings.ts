import { codeOf, type QueryResult } from "@strandwork/sql";

/** The statements that give the session these settings, and that give it back its own. */
export function borrowing(settings: Record<string, number | string>): [set: string, restore: string] {
  const names = Object.keys(settings);
  const changes = names.map((name) => `@strandwork_${name} = @@session.${name}, session ${name} = ${settings[name]}`);
  const restorations = names.map((name) => `session ${name} = @strandwork_${name}`);
  return [`set ${changes.join(", ")}`, `set ${restorations.join(", ")}`];
}

/** By the number of the error with which a session's setting refuses one of the queue's statements. */
const remedies: Record<number, Record<string, number | string>> = {
  1064: { sql_mode: "'STRICT_ALL_TABLES'" }, // MariaDB's ORACLE mode reserves the name of a column
  1175: { sql_safe_updates: 0 }, // it takes a join on a list of ids for a write without a key
  3144: { collation_connection: "'utf8mb4_bin'" }, // a list of ids is JSON, which cannot be binary
};

type Send = (sql: string) => Promise<QueryResult>;

/**
 * Sends the statement, and once more without the setting if one refused it. An ordinary session pays nothing, and the
 * application's own statements keep their settings.
 */
export function despiteSettings(send: Send, sql: string): Promise<QueryResult> {
  return send(sql).catch(async (error) => {
    const remedy = remedies[Number(codeOf(error))];
    if (!remedy) throw error;
    const [set, restore] = borrowing(remedy);
    await send(set);
    try {
      return await send(sql);
    } finally {
      await send(restore);
    }
  });
}
