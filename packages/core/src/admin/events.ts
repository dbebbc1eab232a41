import { eventKey } from "../policy/events.js";
import { joining } from "../producer/enclosing-transaction.js";
import { type TransactionOption, txOptions } from "../producer/options.js";
import type { Producer } from "../producer/producer.js";
import type { Runtime } from "../runtime/runtime.js";
import { type Duration, durationFrom, parse } from "../support/input.js";
import { decode, encode } from "../support/json.js";

export interface EmitOptions extends TransactionOption {
  /** For how long a job that begins to wait still gets the event, and another emit of the key is dropped. Default 7 days. */
  keep?: Duration;
}

export interface EventInfo {
  key: string;
  payload: unknown;
  emittedAt: Date;
  expiresAt: Date;
}

const emitOptions = txOptions.extend({ keep: durationFrom(1).default(7 * 86_400_000) });

/** The events that `ctx.waitForEvent` waits for. */
export class Events {
  readonly #runtime: Runtime;
  readonly #producer: Producer;

  /** @internal */
  constructor(runtime: Runtime, producer: Producer) {
    this.#runtime = runtime;
    this.#producer = producer;
  }

  /** Gives `payload` to every job that waits for the key, now or later. Resolves with `false` if the key has an event already. */
  emit(key: string, payload?: unknown, options: EmitOptions = {}): Promise<boolean> {
    return joining(this.#runtime.backend, options, (given) => this.#emit(key, payload, given));
  }

  async #emit(key: string, payload: unknown, options: unknown): Promise<boolean> {
    const { backend, maxPayloadBytes } = this.#runtime;
    const { tx, keep } = parse(emitOptions, options);
    const event = { key: parse(eventKey, key, "key"), payload: encode(payload, "payload", maxPayloadBytes), keep };
    return this.#producer.submit([], tx, () => backend.steps.emit(event, tx));
  }

  /** `null` if the key has no event, or only one that has expired. */
  async get(key: string): Promise<EventInfo | null> {
    const { backend } = this.#runtime;
    const { now, events } = await backend.steps.events([parse(eventKey, key, "key")], Infinity);
    const event = events.find(({ expiresAt }) => expiresAt > now);
    if (!event) return null;
    return {
      key,
      payload: decode(event.payload),
      emittedAt: new Date(event.emittedAt),
      expiresAt: new Date(event.expiresAt),
    };
  }
}
