import { z } from "zod";
import type { Backend } from "../backend/backend.js";
import type { PauseStore } from "../backend/lines.js";
import { admit } from "../policy/admission/admit.js";
import { duration, parse } from "../support/input.js";
import { poll } from "../support/time.js";

export interface ForceOption {
  /** Goes ahead although unfinished jobs have that key only as another kind of key. */
  force?: boolean;
}

const forceOption = z.strictObject({ force: z.boolean().default(false) });

export const isForced = (options: unknown) => parse(forceOption, options).force;
export const checkLimit = (limit: unknown) => parse(z.int32().min(0), limit, "limit");
export const checkPeriod = (period: unknown) => parse(duration, period, "duration");

/** Sets the limits and pauses that admission reads. `tenant` is the fairness key for which a key stands. */
export class KeyControls {
  constructor(
    readonly backend: Backend,
    private readonly onPause: () => void,
  ) {}

  get pauses(): PauseStore {
    const { backend } = this;
    return backend.pauses;
  }

  async setLimit(key: string, limit: number | null, tenant?: string): Promise<void> {
    await this.backend.setLimit(key, limit, tenant);
    await this.#recall();
  }

  async pause(key: string, period: number, tenant?: string): Promise<void> {
    await this.pauses.add(key, period, tenant);
    this.onPause();
    await this.#recall();
    this.onPause();
  }

  /** Jobs that were admitted before the change could still be claimed, so they are taken back before it returns. */
  async #recall() {
    await poll(async () => ((await admit(this.backend))?.more === false ? true : null), 5000);
  }
}
