import { AsyncResource } from "node:async_hooks";
import { deserialize } from "node:v8";
import type { AbortCode } from "../../errors.js";
import type { LogEntry } from "../logging/entry.js";
import type { Envelope, FromHandler, Reply, RunRequest, ToHandler } from "./messages.js";
import { pack } from "./packed-error.js";
import type { Assignment, Pool } from "./pool.js";

let runs = 0;

/** One call of an isolated handler, as its worker sees it. */
export class IsolatedRun {
  /** Resolves when the handler has returned or thrown, and rejects if its thread has died. */
  readonly reply: Promise<Reply>;
  readonly #id = ++runs;
  /** Listeners of `progress` and `log` get the job's `AsyncLocalStorage` stores. */
  readonly #scope = new AsyncResource("strandwork.isolated");
  readonly #assignment: Assignment;
  #post: ((letter: Envelope<ToHandler>) => void) | undefined;
  #aborted: AbortCode | undefined;
  #onReply: ((reply: Reply) => void) | undefined;
  #ending: Promise<void> | undefined;

  constructor(
    pool: Pool,
    request: Omit<RunRequest, "run">,
    private readonly listener: { progress(value: unknown): Promise<void>; log(entry: LogEntry): void },
  ) {
    const task = { ...request, run: this.#id };
    this.#assignment = pool.assign("run", task, {
      onMessage: (post) => this.#connect(post),
      postMessage: (letter) => this.#receive(letter),
    });
    this.reply = new Promise((resolve, reject) => {
      this.#onReply = resolve;
      const over = () => {
        this.#ending ??= Promise.resolve();
        this.#hangUp();
      };
      this.#assignment.reply.finally(over).then(resolve, reject);
    });
  }

  abort(code: AbortCode): void {
    if (this.#aborted) return;
    this.#aborted = code;
    this.#send({ abort: code });
  }

  /** Ends the handler's thread, unless that has finished with it. Resolves once the handler can run no more. */
  end(): Promise<void> {
    this.#ending ??= this.#assignment.end().then(() => this.#hangUp());
    return this.#ending;
  }

  #connect(post: (letter: Envelope<ToHandler>) => void) {
    this.#post = post;
    // It was aborted while it waited for a thread.
    if (this.#aborted) this.#send({ abort: this.#aborted });
  }

  #hangUp() {
    this.#post = undefined;
  }

  #send(message: ToHandler) {
    this.#post?.({ strandworkRun: this.#id, message });
  }

  #receive(letter: Envelope<FromHandler>) {
    if (letter?.strandworkRun !== this.#id) return;
    const { message } = letter;
    if ("reply" in message) return this.#onReply?.(message.reply);
    if ("log" in message) return this.#scope.runInAsyncScope(() => this.listener.log(message.log));
    const { call: stored, progress } = message;
    this.#scope
      .runInAsyncScope(async () => progress && this.listener.progress(deserialize(progress)))
      .then(
        () => this.#send({ stored }),
        (error) => this.#send({ stored, error: pack(error) }),
      );
  }
}
