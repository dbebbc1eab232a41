import { fileURLToPath } from "node:url";
import { ValidationError } from "../../errors.js";
import type { Isolate } from "../../job/isolate.js";
import { within } from "../../support/time.js";
import type { Reply } from "./messages.js";
import { unpack } from "./packed-error.js";
import { Pool } from "./pool.js";

const longestLoad = 60_000;

const poolKey = ({ kind, megabytes }: Isolate) => `${kind} ${megabytes}`;

/** A worker's threads and processes. Handlers of one kind and one memory limit share a pool. */
export class Pools {
  readonly #pools = new Map<string, Pool>();

  constructor(private readonly onStrayDeath: (error: unknown) => void) {}

  /** Loads each handler once, so that a mistake in the set-up stops the worker's start, and fails no job. */
  async open(jobs: { name: string; isolate: Isolate }[]): Promise<void> {
    for (const { name, isolate } of jobs) {
      const key = poolKey(isolate);
      if (!this.#pools.has(key)) this.#pools.set(key, new Pool(isolate, this.onStrayDeath));
      await this.#check(isolate).catch((cause) => {
        const handler = `the handler of ${JSON.stringify(name)} from ${fileURLToPath(isolate.module)}`;
        const untyped = cause?.code === "ERR_UNKNOWN_FILE_EXTENSION";
        const advice = untyped ? ". For TypeScript, use Node 22.18 or later, or name the compiled file" : "";
        const problem = `could not load ${handler}: ${cause?.message ?? cause}${advice}`;
        throw Object.assign(new ValidationError("isolate", problem), { cause });
      });
    }
  }

  of(isolate: Isolate): Pool {
    return this.#pools.get(poolKey(isolate)) as Pool;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#pools.values()].map((pool) => pool.close()));
  }

  async #check(isolate: Isolate) {
    const pool = this.of(isolate);
    const runner = pool.take();
    const reply = new Promise<Reply>((resolve, onDeath) => {
      runner.listener = { onMessage: (message) => "reply" in message && resolve(message.reply), onDeath };
    });
    runner.send({ check: isolate });
    if (!(await within(longestLoad, reply))) throw new Error("It did not finish loading within a minute");
    const { error } = await reply;
    if (error) throw unpack(error);
    pool.giveBack(runner);
  }
}
