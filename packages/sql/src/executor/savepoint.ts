import type { QueryResult } from "../driver.js";
import type { Connection } from "../statements/queries.js";
import type { Value } from "../statements/sql.js";
import { codeOf } from "./error-codes.js";

const first = "savepoint strandwork_enqueue";
const later = "savepoint strandwork_statement";

/** A select may write by calling a function of the queue's schema. */
export const onlyReads = (text: string) => /^\s*(select|set)\b/.test(text) && !/\.\w+\(/.test(text);

/** Outside a transaction PostgreSQL refuses a savepoint, and MySQL forgets it at once. */
export async function confirmOpen(connection: Connection): Promise<void> {
  await connection.query(first, []);
  await connection.query(`release ${first}`, []);
}

/**
 * Makes one script in a caller's transaction all or nothing. The application may send statements between the script's,
 * and a rollback to a savepoint would undo those too. So there is one only if the script has written something, or
 * else to a savepoint that has only the failed statement after it.
 */
export class Savepoint implements Connection {
  #latest: string | undefined;
  #wrote = false;
  #aborted = false;

  constructor(
    private readonly connection: Connection,
    /** See `ServerRules`. */
    private readonly abortedCode: string | undefined,
  ) {}

  /** Unless the connection is `guarded`, this fails if there is no transaction. */
  async begin(guarded: boolean): Promise<void> {
    if (guarded && this.abortedCode) return;
    if (!guarded && !this.abortedCode) await confirmOpen(this.connection);
    await this.#set(first);
  }

  async query(text: string, values: readonly Value[]): Promise<QueryResult> {
    // Sent together, so that nothing comes between them.
    const renewal = this.abortedCode && !this.#wrote ? this.#set(this.#latest ? later : first) : undefined;
    const [renewed, answer] = await Promise.allSettled([renewal, this.connection.query(text, values)]);
    if (answer.status === "fulfilled") this.#wrote ||= !onlyReads(text);
    if (renewed.status === "rejected") throw renewed.reason;
    if (answer.status === "fulfilled") return answer.value;
    this.#aborted = this.abortedCode !== undefined && codeOf(answer.reason) !== undefined;
    throw answer.reason;
  }

  async release(): Promise<void> {
    if (this.#latest) await this.connection.query(`release ${first}`, []);
  }

  async undo(error: unknown): Promise<void> {
    // A statement of the application's has failed. Its transaction must not come back to life without that.
    if (this.abortedCode && codeOf(error) === this.abortedCode) return;
    if (this.#wrote || this.#aborted) await this.connection.query(`rollback to ${this.#latest}`, []);
  }

  async #set(savepoint: string) {
    await this.connection.query(savepoint, []);
    this.#latest = savepoint;
  }
}
