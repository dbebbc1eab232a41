import { type AbortCode, AbortedError, StrandworkError, UnsupportedError } from "../../../errors.js";
import type { IsolatedContext } from "../../../job/isolate.js";
import { copyOf } from "../crossing.js";
import type { FromHandler, Reply, RunRequest, ToHandler } from "../messages.js";
import { type PackedError, unpack } from "../packed-error.js";

function refuse(member: string): never {
  throw new UnsupportedError(
    `ctx.${member}`,
    `An isolated handler has no ctx.${member}, since a database connection cannot leave its worker. Create a client in the handler's module, or return the result and use it in a middleware or a pipeline's next step.`,
  );
}

function refuseStep(member: string): never {
  throw new UnsupportedError(
    `ctx.${member}`,
    `An isolated handler has no ctx.${member}, since its thread would have to be ended at every wait. Put the steps in an ordinary job, and have that run this one with ctx.call.`,
  );
}

/** One run, as the thread or process that calls the handler sees it. */
export class RemoteRun {
  readonly context: IsolatedContext;
  aborted: AbortCode | undefined;
  #controller: AbortController | undefined;
  #snooze: Reply["snooze"];
  #ended = false;
  #calls = 0;
  readonly #unanswered = new Map<number, (error?: PackedError) => void>();
  #answered: Promise<unknown> | undefined;

  constructor(
    { job, trace }: RunRequest,
    private readonly send: (message: FromHandler) => void,
  ) {
    const members = {
      ...job,
      trace,
      progress: (value: unknown) => this.#progress(value),
      snooze: (delay: unknown) => {
        this.#snooze = { delay: typeof delay === "number" ? delay : String(delay) };
        throw new StrandworkError("snoozed", "The job is snoozed; let this error end the handler");
      },
      transaction: () => refuse("transaction"),
      completeIn: () => refuse("completeIn"),
      step: () => refuseStep("step"),
      sleep: () => refuseStep("sleep"),
      waitForEvent: () => refuseStep("waitForEvent"),
      call: () => refuseStep("call"),
    };
    this.context = Object.defineProperties(members as typeof members & { signal: AbortSignal }, {
      signal: { get: () => this.#signal() },
      client: { get: () => refuse("client") },
    });
  }

  receive(message: ToHandler): void {
    if ("abort" in message) {
      this.aborted ??= message.abort;
      this.#controller?.abort(new AbortedError(message.abort));
    } else {
      this.#unanswered.get(message.stored)?.(message.error);
      this.#unanswered.delete(message.stored);
    }
  }

  /** Waits for the progress that the handler did not wait for, which the reply could otherwise overtake. */
  async end(): Promise<Reply> {
    this.#ended = true;
    const heeded = this.aborted !== undefined && this.#controller !== undefined;
    await this.#answered;
    return { snooze: this.#snooze, heeded };
  }

  #signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.aborted) this.#controller.abort(new AbortedError(this.aborted));
    return this.#controller.signal;
  }

  #progress(value: unknown): Promise<void> {
    if (this.#ended) return Promise.resolve();
    const call = this.#calls++;
    this.send({ progress: copyOf("progress", value), call });
    const stored = new Promise<void>((resolve, reject) => {
      this.#unanswered.set(call, (error) => (error ? reject(unpack(error)) : resolve()));
    });
    this.#answered = stored.catch(() => {});
    return stored;
  }
}
