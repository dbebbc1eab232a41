import { z } from "zod";
import type { Backend } from "../backend/backend.js";
import { fairLinePrefix, tenantPrefix } from "../policy/lines.js";
import { requireFeature } from "../runtime/features.js";
import { count, key, parse } from "../support/input.js";

export interface TenantInfo {
  /** The fairness key. */
  key: string;
  /** That of one of its waiting jobs. */
  weight: number;
  /** Its jobs that are blocked or ready. */
  waiting: number;
  /** How long the oldest of them has been due, in milliseconds by the database's clock. */
  oldestWait: number;
}

const listOptions = z.strictObject({ key: key.optional(), queue: key.optional(), limit: count.max(1000).default(100) });

/** A tenant is a fairness key that has jobs waiting. */
export class Tenants {
  readonly #backend: Backend;

  /** @internal */
  constructor(backend: Backend) {
    this.#backend = backend;
  }

  /** The largest backlogs first. */
  async list(options: { key?: string; queue?: string; limit?: number } = {}): Promise<TenantInfo[]> {
    const { key, queue, limit } = parse(listOptions, options);
    const backend = this.#backend;
    requireFeature(backend, "lines");
    const prefix = key === undefined ? fairLinePrefix : tenantPrefix(key);
    const backlogs = await backend.lines.backlogs({ prefix, length: tenantPrefix("").length, queue, limit });
    const now = await backend.now();
    return backlogs.map(({ fairness, count, oldestRunAt }) => ({
      key: fairness.tenant,
      weight: fairness.weight,
      waiting: count,
      oldestWait: Math.max(0, now - oldestRunAt),
    }));
  }
}
