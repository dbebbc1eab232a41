import { type Connection, type QueryTransaction, resultOf } from "@strandwork/sql";

/**
 * A caller's transaction that answers with promises, so that the application's statements may come between the queue's.
 * Each insert therefore gives its own id: the last one could be that of the application's row.
 */
export const wrappedConnection = (caller: QueryTransaction): Connection => ({
  async query(text, values) {
    const send = (statement: string) => resultOf(caller.query(statement, [...values]));
    if (!/^\s*insert\b/.test(text) || /\breturning\b/.test(text)) return send(text);
    const { rows } = await send(`${text} returning cast(last_insert_rowid() as text) as id`);
    return { rows: [], insertId: rows.at(-1)?.id as string | undefined };
  },
});
