import type pg from "pg";

export type Reply = (error: Error | undefined, answer: pg.QueryResult) => void;

/** Called when the statement's turn comes. An error that it gives fails the statement, unsent. */
type Check = () => Error | undefined;

interface QueryClass {
  new (config: pg.QueryConfig & { callback: Reply }): { binary?: boolean; submit(connection: pg.Connection): unknown };
}

const subclassOf = (Query: QueryClass) =>
  class CheckedQuery extends Query {
    readonly #check: Check | undefined;

    constructor(text: string, values: unknown[], callback: Reply, check?: Check) {
      // The empty name means none to pg. To OpenTelemetry, it means not to send a commented copy, which could not check.
      super({ name: "", text, values, callback });
      this.#check = check;
    }

    override submit(connection: pg.Connection) {
      // The client may ask for binary results, which pg garbles.
      this.binary = false;
      return this.#check?.() ?? super.submit(connection);
    }
  };

const subclasses = new WeakMap<QueryClass, ReturnType<typeof subclassOf>>();

/** From the client, which may be of another copy of pg. */
export const queryClassOf = (client: pg.ClientBase) => (client.constructor as unknown as { Query: QueryClass }).Query;

/** Sends a statement as what pg calls a submittable. */
export function sendChecked(client: pg.ClientBase, text: string, values: unknown[], reply: Reply, check?: Check): void {
  const Query = queryClassOf(client);
  const CheckedQuery = subclasses.get(Query) ?? subclassOf(Query);
  subclasses.set(Query, CheckedQuery);
  client.query(new CheckedQuery(text, values, reply, check));
}
