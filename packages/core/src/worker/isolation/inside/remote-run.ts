import { type AbortCode, AbortedError, StrandworkError, UnsupportedError } from "../../../errors.js";
import type { IsolatedContext } from "../../../job/isolate.js";
import { isAsyncIterable } from "../../../support/flow.js";
import { decode, encode } from "../../../support/json.js";
import { logEntry } from "../../logging/entry.js";
import { ProgressWriter, progressBytes } from "../../running/progress.js";
import { copyOf, restore } from "../crossing.js";
import type { Answer, Question, Reply, Result, RunRequest, ToHandler } from "../messages.js";
import { pack, unpack } from "../packed-error.js";
import type { Send } from "./channel.js";
import { load } from "./load.js";
import { resultOf, sendElements } from "./result.js";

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

async function inTrace<T>(trace: Record<string, string>, call: () => Promise<T>): Promise<T> {
  if (!Object.keys(trace).length) return call();
  const { context, propagation, ROOT_CONTEXT } = await import("@opentelemetry/api");
  return context.with(propagation.extract(ROOT_CONTEXT, trace), call);
}

/** One run, as the thread or process that calls the handler sees it. */
export class RemoteRun {
  #aborted: AbortCode | undefined;
  #controller: AbortController | undefined;
  #snooze: Reply["snooze"];
  #ended = false;
  #questions = 0;
  readonly #unanswered = new Map<number, (answer: Answer) => void>();
  #onMore: (() => void) | undefined;
  /** Asks one question at a time, or the answers to a handler that never waits would pile up in the worker. */
  #progressWriter: ProgressWriter | undefined;

  constructor(
    private readonly request: RunRequest,
    private readonly send: Send,
  ) {}

  async run(): Promise<Reply> {
    const reply: Reply = {};
    try {
      reply.result = await inTrace(this.request.trace, () => this.#call());
    } catch (error) {
      reply.error = pack(error);
    }
    const heeded = this.#aborted !== undefined && this.#controller !== undefined;
    await this.#progressWriter?.written;
    this.#ended = true;
    return { ...reply, snooze: this.#snooze, heeded };
  }

  receive(message: ToHandler): void {
    if ("abort" in message) {
      this.#aborted ??= message.abort;
      this.#controller?.abort(new AbortedError(message.abort));
    } else if ("answers" in message) {
      this.#unanswered.get(message.answers)?.(message);
      this.#unanswered.delete(message.answers);
    } else this.#onMore?.();
  }

  async #call(): Promise<Result> {
    const { payload, expands, maxPayloadBytes } = this.request;
    const { handler, validate } = await load(this.request);
    const given =
      "copy" in payload
        ? restore(payload.copy)
        : "stream" in payload
          ? this.#items()
          : await validate(decode(payload.stored));
    if (this.#aborted) this.#signal().throwIfAborted();
    const value = await handler(given, this.#context());
    const result = resultOf(value, maxPayloadBytes);
    const arrays = isAsyncIterable(value) ? value : Array.isArray(value) && "refusal" in result && [value];
    if (!expands || !arrays) return result;
    const rest = await sendElements(arrays, maxPayloadBytes, (elements) => {
      this.send({ reply: { elements } });
      return new Promise((resolve) => (this.#onMore = resolve));
    });
    return resultOf(rest, maxPayloadBytes);
  }

  #context(): IsolatedContext {
    const { job, trace, scheduledFor } = this.request;
    const members = {
      ...job,
      trace,
      scheduledFor: scheduledFor === undefined ? null : new Date(scheduledFor),
      log: (message: unknown, fields?: unknown) => {
        if (!this.#ended) this.send({ log: logEntry(message, fields) });
      },
      progress: (value: unknown) => this.#progress(value),
      snooze: (delay: unknown) => {
        this.#snooze = copyOf(delay, "delay", 1000);
        throw new StrandworkError("snoozed", "The job is snoozed; let this error end the handler");
      },
      transaction: () => refuse("transaction"),
      completeIn: () => refuse("completeIn"),
      step: () => refuseStep("step"),
      sleep: () => refuseStep("sleep"),
      waitForEvent: () => refuseStep("waitForEvent"),
      call: () => refuseStep("call"),
      patched: () => refuseStep("patched"),
      continueAs: () => refuseStep("continueAs"),
    };
    return Object.defineProperties(members as typeof members & { signal: AbortSignal }, {
      signal: { get: () => this.#signal() },
      client: { get: () => refuse("client") },
    });
  }

  #signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#aborted) this.#controller.abort(new AbortedError(this.#aborted));
    return this.#controller.signal;
  }

  #progress(value: unknown): Promise<void> {
    const progress = encode(value, "progress", progressBytes);
    if (this.#ended) return Promise.resolve();
    this.send({ progress });
    this.#progressWriter ??= new ProgressWriter(async () => void (await this.#ask("progress")));
    this.#progressWriter.report(progress);
    return this.#progressWriter.written;
  }

  async *#items() {
    for (;;) {
      const { done, value } = (await this.#ask("item")) as IteratorResult<unknown>;
      if (done) return;
      yield value;
    }
  }

  #ask(asks: Question): Promise<unknown> {
    const id = this.#questions++;
    // Its thread may be serving another job by now.
    if (!this.#ended) this.send({ asks, id });
    return new Promise((resolve, reject) => {
      this.#unanswered.set(id, ({ value = null, error }) => (error ? reject(unpack(error)) : resolve(restore(value))));
    });
  }
}
