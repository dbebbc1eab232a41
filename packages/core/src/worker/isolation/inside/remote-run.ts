import { type AbortCode, AbortedError, StrandworkError, UnsupportedError } from "../../../errors.js";
import type { IsolatedContext } from "../../../job/isolate.js";
import { logEntry } from "../../logging/entry.js";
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
  #logged = false;
  #calls = 0;
  readonly #unanswered = new Map<number, (error?: PackedError) => void>();
  #answered: Promise<unknown> | undefined;

  constructor(
    { job, trace, scheduledFor }: RunRequest,
    private readonly send: (message: FromHandler) => void,
  ) {
    const members = {
      ...job,
      trace,
      scheduledFor: scheduledFor === undefined ? null : new Date(scheduledFor),
      log: (message: unknown, fields?: unknown) => {
        this.#logged = true;
        this.send({ log: logEntry(message, fields) });
      },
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

  /** Waits for the progress and the lines that the handler did not wait for, which the reply could otherwise overtake. */
  async end(): Promise<Reply> {
    this.#ended = true;
    const heeded = this.aborted !== undefined && this.#controller !== undefined;
    // Messages arrive in order, so the answer to an empty one shows that the lines have.
    if (this.#logged) void this.#ask();
    await this.#answered;
    return { snooze: this.#snooze, heeded };
  }

  #signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.aborted) this.#controller.abort(new AbortedError(this.aborted));
    return this.#controller.signal;
  }

  #progress(value: unknown): Promise<void> {
    return this.#ended ? Promise.resolve() : this.#ask(copyOf("progress", value));
  }

  #ask(progress?: Uint8Array): Promise<void> {
    const call = this.#calls++;
    this.send({ progress, call });
    const stored = new Promise<void>((resolve, reject) => {
      this.#unanswered.set(call, (error) => (error ? reject(unpack(error)) : resolve()));
    });
    this.#answered = stored.catch(() => {});
    return stored;
  }
}
