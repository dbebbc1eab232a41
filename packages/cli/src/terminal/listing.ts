import type { Client, JobFilter, JobInfo, ListOptions } from "@strandwork/core";
import { shownJson } from "@strandwork/core/internal";
import { Failure } from "../failure.js";
import { type Columns, pagedTable } from "./layout.js";
import { flush, note, print, printLines } from "./output.js";

export interface Paging {
  limit: number;
  after?: string;
  json?: boolean;
}

type Page = { limit: number; after?: string };

/** Gives up to `limit` rows after an id, some at a time. */
type Reader<Row> = (limit: number, after?: string) => AsyncIterable<Row[]>;

// Every row may carry a payload and a result of a megabyte each, and nothing says so before it is read.
const wholeRowsAtOnce = 10;
const rowsAlignedTogether = 200;

async function* pages<Row>(
  fetch: (page: Page) => Promise<Row[]>,
  idOf: (row: Row) => string,
  size: number,
  limit: number,
  from?: string,
) {
  for (let left = limit, after = from; left > 0; left -= size) {
    const rows = await fetch({ limit: Math.min(left, size), after });
    if (rows.length) yield rows;
    if (rows.length < size) return;
    after = idOf(rows.at(-1) as Row);
  }
}

export const rowReader =
  <Row extends { id: string }>(fetch: (page: Page) => Promise<Row[]>): Reader<Row> =>
  (limit, after) =>
    pages(fetch, (row) => row.id, wholeRowsAtOnce, limit, after);

export const idReader =
  (client: Client, filter: JobFilter): Reader<string> =>
  (limit, after) =>
    pages((page) => client.jobs.ids(filter, page), String, 1000, limit, after);

/** Finds the jobs in large pages, since each page may cost a sort of all that match, and reads them in small ones. */
export const jobReader = (
  client: Client,
  filter: JobFilter,
  sorting: Pick<ListOptions, "order" | "sort">,
): Reader<JobInfo> => {
  let last: JobInfo | undefined;

  /** Under `runAt`, a page goes on from a job's time as well as its id. */
  async function cursorAt(id: string | undefined) {
    if (sorting.sort !== "runAt" || id === undefined) return id;
    const job = id === last?.id ? last : ((await client.jobs.get(id)) ?? last);
    if (!job)
      throw new Failure(`Job ${id} has gone, so there is no telling where to go on from. Start again without --after.`);
    return { id: job.id, runAt: job.runAt };
  }

  const fetch = async (page: Page) =>
    client.jobs.ids(filter, { ...page, ...sorting, after: await cursorAt(page.after) });
  return async function* (limit, after) {
    for await (const ids of pages(fetch, String, 1000, limit, after)) {
      for (let i = 0; i < ids.length; i += wholeRowsAtOnce) {
        const jobs = await client.jobs.list({ ...filter, ids: ids.slice(i, i + wholeRowsAtOnce) }, sorting);
        last = jobs.at(-1) ?? last;
        yield jobs;
      }
    }
  };
};

/** Holds one page at a time, and fetches the next only once the reader has taken this one. */
export async function printPaged<Row extends { id: string }>(
  noun: string,
  read: Reader<Row>,
  columns: Columns<Row>,
  { limit, after, json }: Paging,
  empty = `No ${noun}.`,
): Promise<void> {
  const table = pagedTable(columns);
  let last: string | undefined;
  let shown = 0;
  for await (const rows of read(limit, after)) {
    for (const row of rows) {
      if (json) print(`${shown ? "," : "["}${shownJson(row)}`);
      else table.add(row);
      if (++shown % rowsAlignedTogether === 0) printLines(table.takeLines());
    }
    last = rows.at(-1)?.id ?? last;
    if (!(await flush())) return;
  }
  printLines(table.takeLines());
  if (json) print(shown ? "]" : "[]");
  else if (!shown) print(empty);
  if (shown < limit) return;
  for await (const _ of read(1, last)) {
    note(`There are more ${noun}: go on with --after ${last}, or pass --limit all.`);
  }
}
