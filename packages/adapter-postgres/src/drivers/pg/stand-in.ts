import type { Nesting } from "@strandwork/sql";
import type pg from "pg";

/** A helper that takes the client for its own may release or end it, while the queue still has to commit on it. */
export const standInFor = (client: pg.Client, nesting: Nesting): pg.Client =>
  nesting.standIn(client, {
    query: nesting.queryMethod(client.query.bind(client), "text"),
    release() {},
    end: async (done?: () => void) => done?.(),
  });
