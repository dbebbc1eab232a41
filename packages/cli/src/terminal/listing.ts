import { type Columns, pagedTable } from "./layout.js";
import { flush, note, print, printLines } from "./output.js";

export interface Paging {
  limit: number;
  after?: string;
  json?: boolean;
}

type Fetch<Row> = (page: { limit: number; after?: string }) => Promise<Row[]>;

// Every row may carry a payload of a megabyte.
const pageSize = 200;

export async function* pages<Row extends { id: string }>(fetch: Fetch<Row>, limit = Infinity, from?: string) {
  for (let left = limit, after = from; left > 0; left -= pageSize) {
    const rows = await fetch({ limit: Math.min(left, pageSize), after });
    if (rows.length) yield rows;
    if (rows.length < pageSize) return;
    after = rows.at(-1)?.id;
  }
}

/** Holds one page at a time, and fetches the next only once the reader has taken this one. */
export async function printPaged<Row extends { id: string }>(
  noun: string,
  fetch: Fetch<Row>,
  columns: Columns<Row>,
  { limit, after, json }: Paging,
): Promise<void> {
  const layOut = pagedTable(columns);
  let last: string | undefined;
  let shown = 0;
  for await (const rows of pages(fetch, limit, after)) {
    printLines(json ? rows.map((row, i) => `${shown + i ? "," : "["}${JSON.stringify(row)}`) : layOut(rows));
    shown += rows.length;
    last = rows.at(-1)?.id;
    if (!(await flush())) return;
  }
  if (json) print(shown ? "]" : "[]");
  else if (!shown) print(`No ${noun}.`);
  if (shown === limit && (await fetch({ limit: 1, after: last })).length) {
    note(`There are more ${noun}: go on with --after ${last}, or pass --limit all.`);
  }
}
