import { inert, number } from "./text.js";

type Cell = string | number | null | undefined;

/** Headings, each with how to get its cell from a row. Numbers are aligned right. */
export type Columns<Row> = Record<string, (row: Row) => Cell>;

/** Lays out one page after another. The first has the headings, and a column only ever grows. */
export function pagedTable<Row>(columns: Columns<Row>) {
  const headings = Object.keys(columns);
  const widths = headings.map(() => 0);
  const numeric = headings.map(() => false);
  let started = false;
  const waiting: string[][] = [];
  /** Keeps only the row's cells. */
  function add(row: Row) {
    waiting.push(
      Object.values(columns).map((cellOf, i) => {
        const cell = cellOf(row);
        numeric[i] ||= typeof cell === "number";
        return typeof cell === "number" ? number(cell) : inert(cell ?? "");
      }),
    );
  }
  function takeLines(): string[] {
    const lines = waiting.splice(0);
    if (!started && lines.length) lines.unshift(headings.map((heading) => heading.toUpperCase()));
    started ||= lines.length > 0;
    for (const line of lines) for (const [i, cell] of line.entries()) widths[i] = Math.max(widths[i] ?? 0, cell.length);
    return lines.map((line) =>
      line
        .map((cell, i) => cell[numeric[i] ? "padStart" : "padEnd"](widths[i] ?? 0))
        .join("  ")
        .trimEnd(),
    );
  }
  return { add, takeLines };
}

export function table<Row>(rows: Row[], columns: Columns<Row>): string[] {
  const { add, takeLines } = pagedTable(columns);
  rows.forEach(add);
  return takeLines();
}

/** Labels beside their values, leaving out those that have none. */
export function fields(values: Record<string, Cell | false>): string[] {
  const given = Object.entries(values).filter(([, value]) => value || value === 0);
  const width = Math.max(...given.map(([label]) => label.length));
  return given.map(([label, value]) => `${label.padEnd(width)}  ${value}`);
}

export const section = (title: string, lines: string[]) =>
  lines.length ? ["", title, ...lines.map((line) => `  ${line}`)] : [];
