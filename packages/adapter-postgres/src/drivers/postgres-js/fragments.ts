import { ValidationError } from "@strandwork/core";
import type { Instance } from "./connection.js";

type Class = abstract new () => object;

/** What postgres.js keeps of the call that made a fragment. */
interface Fragment {
  strings?: string[];
  args?: unknown[];
  first?: unknown;
  rest?: unknown[];
  value?: unknown;
  type?: number;
  array?: unknown;
}

const classOf = (sample: unknown) => (sample as object).constructor as Class;

const classesOf = (sql: Instance) => ({
  query: classOf(sql.unsafe("", [])),
  identifier: classOf(sql("name")),
  builder: classOf(sql([])),
  parameter: classOf(sql.typed("", 0)),
});

const isThenable = (value: unknown) => typeof (value as Partial<Promise<unknown>> | null)?.then === "function";

const refusal = () =>
  new ValidationError(
    "tx",
    "a value in this statement is a promise, or a fragment of a copy of postgres.js other than the adapter's sql. " +
      "Await the promise, or build the fragment with tx",
  );

/**
 * Each copy of postgres.js knows only its own fragments, and would store another's as the text "[object Promise]". A
 * bundler or `require` gives the application a copy other than the one that Strandwork imports, so the fragments of the
 * application's `sql` are made again with `own`.
 */
export class Fragments {
  readonly #ours: Class[];
  readonly #theirs: ReturnType<typeof classesOf>;

  constructor(
    application: Instance,
    private readonly own: Instance,
  ) {
    this.#ours = Object.values(classesOf(own));
    this.#theirs = classesOf(application);
  }

  /** For what is put into a template. */
  readonly value = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.some(this.#isForeign) ? value.map(this.value) : value;
    return this.#isForeign(value) ? this.#remake(value as Fragment) : value;
  };

  /** For the rows of `sql(rows)`, whose cells may be fragments. */
  readonly rows = (rows: unknown): unknown => {
    if (isThenable(rows) || this.#isForeign(rows)) return this.value(rows);
    if (Array.isArray(rows)) return rows.map(this.rows);
    if (Object(rows) !== rows || ArrayBuffer.isView(rows)) return rows;
    const cells = Object.entries(rows as object);
    if (!cells.some(([, cell]) => this.value(cell) !== cell)) return rows;
    return Object.fromEntries(cells.map(([column, cell]) => [column, this.value(cell)]));
  };

  readonly #isForeign = (value: unknown): boolean =>
    (isThenable(value) || value instanceof this.#theirs.parameter) && !this.#ours.some((kind) => value instanceof kind);

  #remake(fragment: Fragment): unknown {
    const { own } = this;
    const is = (kind: keyof ReturnType<typeof classesOf>) => fragment instanceof this.#theirs[kind];
    const { strings, args, first, rest, value, type, array } = fragment;
    if (is("identifier") && typeof value === "string") return own.unsafe(value, []);
    if (is("parameter") && "value" in fragment)
      return array ? own.array(value, type) : own.typed(value, type as number);
    if (is("builder") && rest) return own(this.rows(first), ...rest);
    if (!(is("query") && strings?.length && args)) throw refusal();
    if (!("raw" in strings)) return own.unsafe(strings[0] as string, args.map(this.value));
    const { separator, items } = Object(args[0]);
    // Version 4's sql`, `.join(items).
    if (separator instanceof this.#theirs.query)
      return (this.value(separator) as unknown[]).join(items.map(this.value));
    return own(strings, ...args.map(this.value));
  }
}
