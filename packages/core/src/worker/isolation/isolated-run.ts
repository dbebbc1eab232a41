import { AsyncResource } from "node:async_hooks";
import type { AbortCode } from "../../errors.js";
import { decode } from "../../support/json.js";
import type { LogEntry } from "../logging/entry.js";
import { copyOf } from "./crossing.js";
import type { FromRun, Question, Reply, RunRequest } from "./messages.js";
import { pack } from "./packed-error.js";
import type { Pool } from "./pool.js";
import type { Runner } from "./runner.js";

interface Job {
  progress(value: unknown): Promise<void>;
  log(entry: LogEntry): void;
  /** Its payload, if that is a stream. */
  items: AsyncIterator<unknown> | undefined;
}

/** One call of an isolated handler, as its worker sees it. */
export class IsolatedRun {
  /** Listeners of `progress` and `log` get the job's `AsyncLocalStorage` stores. */
  readonly #scope = new AsyncResource("strandwork.isolated");
  /** Until it has been given back. */
  #runner: Runner | undefined;
  #death: unknown;
  #waiting: { resolve(reply: Reply): void; reject(death: unknown): void } | undefined;
  #aborted = false;
  #progressStored: Promise<void> | undefined;

  constructor(
    private readonly pool: Pool,
    private readonly job: Job,
  ) {
    this.#runner = pool.take();
    this.#runner.listener = {
      onMessage: (message) => this.#scope.runInAsyncScope(this.#receive, this, message),
      onDeath: (error) => {
        this.#death = error;
        this.#waiting?.reject(error);
      },
    };
  }

  /** Calls the handler, or lets it go on after some elements. Rejects if its thread has died. */
  reply(message: { run: RunRequest } | { more: true }): Promise<Reply> {
    if (this.#death) return Promise.reject(this.#death);
    this.#runner?.send(message);
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }

  abort(code: AbortCode): void {
    if (!this.#aborted) this.#runner?.send({ abort: code });
    this.#aborted = true;
  }

  /** Ends the handler's thread, unless that has finished with it. Resolves once the handler can run no more. */
  async end(): Promise<void> {
    await this.#runner?.end();
  }

  #receive(message: FromRun) {
    if ("log" in message) this.job.log(message.log);
    else if ("progress" in message) this.#progressStored = this.job.progress(decode(message.progress));
    else if ("asks" in message) void this.#answer(message.asks, message.id);
    else {
      // An aborted handler often returns while its work goes on, so its thread must serve no other job.
      if (this.#runner && !this.#aborted && !message.reply.elements) {
        this.pool.giveBack(this.#runner);
        this.#runner = undefined;
      }
      this.#waiting?.resolve(message.reply);
    }
  }

  async #answer(question: Question, answers: number) {
    try {
      const value = await (question === "item" ? this.job.items?.next() : this.#progressStored);
      this.#runner?.send({ answers, value: copyOf(value, "payload") });
    } catch (error) {
      this.#runner?.send({ answers, error: pack(error) });
    }
  }
}
