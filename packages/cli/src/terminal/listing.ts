import { type Columns, pagedTable } from "./layout.js";
import { flush, note, print, printLines } from "./output.js";

export interface Paging {
  limit: number;
  after?: string;
  json?: boolean;
}

type Fetch<Row> = (page: { limit: number; after?: string }) => Promise<Row[]>;

// Every row may carry a payload and a result of a megabyte each, and nothing says so before it is read.
const pageSize = 10;
const rowsAlignedTogether = 200;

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
  const table = pagedTable(columns);
  let last: string | undefined;
  let shown = 0;
  for await (const rows of pages(fetch, limit, after)) {
    for (const row of rows) {
      if (json) print(`${shown ? "," : "["}${JSON.stringify(row)}`);
      else table.add(row);
      if (++shown % rowsAlignedTogether === 0) printLines(table.takeLines());
    }
    last = rows.at(-1)?.id;
    if (!(await flush())) return;
  }
  printLines(table.takeLines());
  if (json) print(shown ? "]" : "[]");
  else if (!shown) print(`No ${noun}.`);
  if (shown === limit && (await fetch({ limit: 1, after: last })).length) {
    note(`There are more ${noun}: go on with --after ${last}, or pass --limit all.`);
  }
}
