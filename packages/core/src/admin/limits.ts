import { ValidationError } from "../errors.js";
import { linePrefix } from "../policy/lines.js";
import { checkKey, type Duration } from "../support/input.js";
import { checkLimit, checkPeriod, type ForceOption, isForced, type KeyControls } from "./key-controls.js";
import { refuseWrongKind } from "./key-kinds.js";

/** Overrides `performLimit` for every job of a concurrency key, or pauses the key. */
export class Limits {
  readonly #controls: KeyControls;

  /** @internal */
  constructor(controls: KeyControls) {
    this.#controls = controls;
  }

  /** 0 stops the key. Jobs that are already running go on. */
  async set(key: string, limit: number, options: ForceOption = {}): Promise<void> {
    const checked = checkLimit(limit);
    await this.#controls.setLimit(await this.#meant(key, options), checked);
  }

  async clear(key: string): Promise<void> {
    await this.#controls.setLimit(checkKey("key", key), null);
  }

  async list(): Promise<{ key: string; limit: number }[]> {
    return (await this.#controls.backend.listLimits()).filter(({ tenant }) => tenant === undefined);
  }

  /** No job of the key starts until `period` has passed. It never shortens a pause. Jobs that are running go on. */
  async pause(key: string, period: Duration, options: ForceOption = {}): Promise<void> {
    const checked = checkPeriod(period);
    await this.#controls.pause(await this.#meant(key, options), checked);
  }

  /** Ends a pause early. */
  async resume(key: string): Promise<void> {
    await this.#controls.pauses.remove(checkKey("key", key));
  }

  /** The keys that are paused now. */
  async paused(): Promise<{ key: string; until: Date }[]> {
    const pauses = await this.#controls.pauses.list();
    return pauses.flatMap(({ key, until, tenant }) => (tenant === undefined ? { key, until: new Date(until) } : []));
  }

  async #meant(key: string, options: ForceOption): Promise<string> {
    if (checkKey("key", key).startsWith(linePrefix))
      throw new ValidationError("key", `must not start with "${linePrefix}"`);
    if (!isForced(options)) await refuseWrongKind(this.#controls.backend, key, "concurrency");
    return key;
  }
}
