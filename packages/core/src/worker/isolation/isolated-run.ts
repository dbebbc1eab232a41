import { AsyncResource } from "node:async_hooks";
import { deserialize } from "node:v8";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import type { AbortCode } from "../../errors.js";
import type { Envelope, FromHandler, Reply, RunRequest, ToHandler } from "./messages.js";
import { pack } from "./packed-error.js";
import type { Assignment, Dispatch, Pool } from "./pool.js";

let runs = 0;

/** One call of an isolated handler, as its worker sees it. */
export class IsolatedRun {
  /** Resolves when the handler has returned or thrown, and rejects if its thread has died. */
  readonly reply: Promise<Reply>;
  readonly #id = ++runs;
  /** Listeners of `progress` get the job's `AsyncLocalStorage` stores. */
  readonly #scope = new AsyncResource("strandwork.isolated");
  readonly #assignment: Assignment;
  #post: ((letter: Envelope<ToHandler>) => void) | undefined;
  #port: MessagePort | undefined;
  #aborted: AbortCode | undefined;
  #onReply: ((reply: Reply) => void) | undefined;
  #ending: Promise<void> | undefined;

  constructor(
    pool: Pool,
    request: Omit<RunRequest, "run" | "port">,
    private readonly onProgress: (value: unknown) => Promise<void>,
  ) {
    const task = { ...request, run: this.#id };
    this.#assignment = pool.assign("run", () =>
      pool.kind === "thread" ? this.#toThread(task) : this.#toProcess(task),
    );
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

  #toThread(task: RunRequest): Dispatch {
    this.#hangUp();
    const { port1, port2 } = new MessageChannel();
    this.#port = port1.on("message", (letter) => this.#receive(letter));
    this.#connect((letter) => port1.postMessage(letter));
    return { task: { ...task, port: port2 }, transferList: [port2] };
  }

  #toProcess(task: RunRequest): Dispatch {
    const postMessage = (letter: Envelope<FromHandler>) => this.#receive(letter);
    return { task, channel: { onMessage: (post) => this.#connect(post), postMessage } };
  }

  #connect(post: (letter: Envelope<ToHandler>) => void) {
    this.#post = post;
    // It was aborted while it waited for a thread.
    if (this.#aborted) this.#send({ abort: this.#aborted });
  }

  #hangUp() {
    this.#port?.close();
    this.#post = undefined;
  }

  #send(message: ToHandler) {
    this.#post?.({ strandworkRun: this.#id, message });
  }

  #receive(letter: Envelope<FromHandler>) {
    if (letter?.strandworkRun !== this.#id) return;
    const { message } = letter;
    if ("reply" in message) return this.#onReply?.(message.reply);
    const stored = message.call;
    this.#scope
      .runInAsyncScope(async () => this.onProgress(deserialize(message.progress)))
      .then(
        () => this.#send({ stored }),
        (error) => this.#send({ stored, error: pack(error) }),
      );
  }
}
