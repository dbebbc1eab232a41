import type { Child } from "hono/jsx";
import { Empty } from "./basics.js";

export interface Column<Row> {
  title: string;
  cell(row: Row): Child;
  /** On a phone a row becomes a card: `main` leads it, `wide` has a line to itself, and the rest are labelled. */
  kind?: "main" | "wide" | "number" | "action" | "tick";
}

interface TableProps<Row> {
  rows: Row[];
  /** Lets a live update tell a row that moved from one that changed. */
  keyOf(row: Row): string;
  columns: (Column<Row> | false)[];
  empty: Child;
}

export function Table<Row>({ rows, keyOf, columns: given, empty }: TableProps<Row>) {
  if (!rows.length) return <Empty>{empty}</Empty>;
  const columns = given.filter((column) => column !== false);
  return (
    <table>
      <thead>
        <tr>
          {columns.map(({ title, kind }) => (
            <th scope="col" class={kind}>
              {kind === "action" || kind === "tick" ? <span class="unseen">{title}</span> : title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr data-key={keyOf(row)}>
            {columns.map(({ title, kind, cell }) => (
              <td class={kind} data-label={title}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
