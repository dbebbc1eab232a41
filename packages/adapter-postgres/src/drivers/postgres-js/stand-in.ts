import type { Nesting } from "@strandwork/sql";
import type { Instance } from "./connection.js";
import type { Fragments } from "./fragments.js";

type Work = (tx: Instance) => unknown;

const isTemplate = (value: unknown): value is TemplateStringsArray => Array.isArray(value) && "raw" in value;

/** Acts as postgres.js's pool, transaction and reserved connection at once, since a helper may expect any of them. */
export function standInFor(sql: Instance, fragments: Fragments, nesting: Nesting): Instance {
  /** `asGiven` makes the statement, which is sent only once it is awaited, and may be a mere fragment. */
  function statement<T>(given: string, asGiven: () => T) {
    // More likely the end of a `case` than of a transaction.
    if (/^\s*end\s*$/i.test(given)) return asGiven();
    const { text, sent } = nesting.rewrite(given);
    if (text === given) return asGiven();
    const [pending, settled] = [sql.unsafe(text, []), sent()];
    pending.then(() => settled(), settled);
    return pending;
  }

  function call(first: unknown, ...rest: unknown[]) {
    if (!isTemplate(first)) return sql(fragments.rows(first), ...rest);
    const asGiven = () => sql(first, ...rest.map(fragments.value));
    if (!rest.length) return statement(first[0] as string, asGiven);
    nesting.notice(first.join("?"));
    return asGiven();
  }

  const unsafe = (text: string, ...rest: unknown[]) =>
    statement(text, () => sql.unsafe(text, ...(rest.map(fragments.value) as [unknown[]])));

  const nest = (mode: string, work: Work) =>
    nesting.transaction(
      (text) => unsafe(text, []),
      `begin ${mode.replace(/[^a-z ]/gi, "")}`,
      () => {
        const result = work(standIn);
        return Array.isArray(result) ? Promise.all(result) : result;
      },
    );

  const standIn: Instance = nesting.standIn(Object.assign(call, sql), {
    unsafe,
    file(...args: unknown[]) {
      nesting.notice();
      return sql.file(...args);
    },
    begin: (...args: unknown[]) => nest(args.length > 1 ? String(args[0]) : "", args.at(-1) as Work),
    savepoint: (...args: unknown[]) =>
      nest("", isTemplate(args[0]) ? () => call(...(args as [unknown])) : (args.at(-1) as Work)),
    rollback: async () => nesting.rollBack(),
    reserve: async () => standIn,
    release() {},
    async end() {},
    async close() {},
  });
  return standIn;
}
