import { z } from "zod";
import type { Backend } from "../backend/backend.js";
import { jobNamesOf } from "../policy/versions.js";
import { count, parse } from "../support/input.js";
import { liveWorkers } from "./workers.js";

export interface InboxStats {
  name: string;
  count: number;
  /** Whether a live worker has a job of this name, and so will take the rows. */
  served: boolean;
}

const mostNames = 100;
const statsOptions = z.strictObject({ max: count.default(100_000) });

/** The names whose rows some live worker takes. */
export async function servedNames(backend: Backend): Promise<Set<string>> {
  const workers = await liveWorkers(backend, await backend.now());
  return new Set(workers.flatMap(({ details }) => jobNamesOf(details)));
}

export class Inbox {
  readonly #backend: Backend;

  /** @internal */
  constructor(backend: Backend) {
    this.#backend = backend;
  }

  /** The rows that have yet to become jobs, for the first 100 names. Each count stops at `max` (default 100,000). */
  async stats(options: { max?: number } = {}): Promise<InboxStats[]> {
    const { max } = parse(statsOptions, options);
    const backend = this.#backend;
    const counts = await backend.inbox.count(mostNames, max);
    if (!counts.length) return [];
    const served = await servedNames(backend);
    return counts.map((one) => ({ ...one, served: served.has(one.name) }));
  }
}
