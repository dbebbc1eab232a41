export const now = "floor(date_part('epoch', statement_timestamp()) * 1000)::bigint";

/**
 * With statistics from an emptier table, the planner would sort the whole backlog for every claim. These hold it to
 * the indexes. They are set per function or per transaction, never on a connection that others may share.
 */
export const plannerSettings = [
  "enable_seqscan",
  "enable_bitmapscan",
  "enable_sort",
  "enable_hashjoin",
  "enable_mergejoin",
  "jit",
];

/**
 * Joins the table `t` to a list of ids. Given a plain `=`, a planner that takes the table to be nearly empty would
 * read all of it, and search the list for each row.
 */
export const sameId = (id: string) => `t.id between ${id} and ${id}`;
