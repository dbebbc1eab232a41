// What database drivers give for a query. Their types call it plain data, and a step that returns it has had its
// effect, so the data is kept although the objects have methods. They are known by shape, since bundlers rename classes.

type Members = Record<string, unknown>;

const has = (value: object, names: string[]) => names.every((name) => name in value);

const only = (value: object, names: string[]) =>
  Object.fromEntries(names.map((name) => [name, (value as Members)[name]]));

const pgResult = ["command", "rowCount", "oid", "rows", "fields"];

const mysql2Field =
  `catalog schema db table orgTable name orgName characterSet encoding columnLength columnType type flags
  decimals extendedTypeName extendedFormat`.split(/\s+/);

/** The data of an object with methods, if it is pg's result or mysql2's description of a column. */
export function driverData(value: object): Members | undefined {
  if (has(value, pgResult) && "addCommandComplete" in value) return only(value, pgResult);
  if (has(value, ["_buf", "orgTable", "columnType"])) return only(value, mysql2Field);
}

/** What postgres.js has beside the rows. Its `state` holds the connection's secret key, which must not be stored. */
export function postgresJsMembers(rows: unknown[]): { kept: Members; lost: string[] } | undefined {
  if (!has(rows, ["count", "command", "columns", "state", "statement"])) return undefined;
  const { count, command, columns } = rows as unknown as { columns: Members[] | null } & Members;
  const described = columns && Array.from(columns, (column) => only(column, ["name", "type", "table", "number"]));
  return { kept: { count, command, columns: described }, lost: ["state", "statement"] };
}
