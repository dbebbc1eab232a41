import { z } from "zod";
import { tenantPrefix } from "../policy/lines.js";
import { compareBytes } from "../policy/stages.js";
import { checkKey, count, type Duration, key, parse } from "../support/input.js";
import { checkLimit, checkPeriod, type ForceOption, isForced, type KeyControls } from "./key-controls.js";
import { refuseWrongKind } from "./key-kinds.js";

export interface TenantInfo {
  /** The fairness key. */
  key: string;
  /** That of one of its waiting jobs. */
  weight: number;
  /** Its jobs that are blocked or ready, or due and yet to be looked at. */
  waiting: number;
  /** How long the oldest of them has been due, in milliseconds by the database's clock. */
  oldestWait: number;
}

const listOptions = z.strictObject({ key: key.optional(), queue: key.optional(), limit: count.max(1000).default(100) });

const byKey = (a: { key: string }, b: { key: string }) => compareBytes(a.key, b.key);

/** A tenant is the jobs that have one fairness key, in whatever queue. */
export class Tenants {
  readonly #controls: KeyControls;

  /** @internal */
  constructor(controls: KeyControls) {
    this.#controls = controls;
  }

  /** The tenants that have jobs waiting, the largest backlogs first. */
  async list(options: { key?: string; queue?: string; limit?: number } = {}): Promise<TenantInfo[]> {
    const { key, queue, limit } = parse(listOptions, options);
    const { backend } = this.#controls;
    const backlogs = await backend.lines.backlogs({ tenant: key, queue, limit });
    const now = await backend.now();
    return backlogs.map(({ fairness, count, oldestRunAt }) => ({
      key: fairness.tenant,
      weight: fairness.weight,
      waiting: count,
      oldestWait: Math.max(0, now - oldestRunAt),
    }));
  }

  /** At most `limit` of the tenant's jobs run at once, and 0 stops it. Jobs that are already running go on. */
  async limit(key: string, limit: number, options: ForceOption = {}): Promise<void> {
    const checked = checkLimit(limit);
    await this.#controls.setLimit(await this.#meant(key, options), checked, key);
  }

  async clearLimit(key: string): Promise<void> {
    await this.#controls.setLimit(tenantPrefix(checkKey("key", key)), null);
  }

  async limits(): Promise<{ key: string; limit: number }[]> {
    const limits = await this.#controls.backend.listLimits();
    return limits.flatMap(({ tenant, limit }) => (tenant === undefined ? [] : { key: tenant, limit })).sort(byKey);
  }

  /** No job of the tenant starts until `period` has passed. It never shortens a pause. Jobs that are running go on. */
  async pause(key: string, period: Duration, options: ForceOption = {}): Promise<void> {
    const checked = checkPeriod(period);
    await this.#controls.pause(await this.#meant(key, options), checked, key);
  }

  /** Ends a pause early. */
  async resume(key: string): Promise<void> {
    await this.#controls.pauses.remove(tenantPrefix(checkKey("key", key)));
  }

  /** The tenants that are paused now. */
  async paused(): Promise<{ key: string; until: Date }[]> {
    const pauses = await this.#controls.pauses.list();
    return pauses
      .flatMap(({ tenant, until }) => (tenant === undefined ? [] : { key: tenant, until: new Date(until) }))
      .sort(byKey);
  }

  async #meant(key: string, options: ForceOption): Promise<string> {
    const { backend } = this.#controls;
    checkKey("key", key);
    if (!isForced(options)) await refuseWrongKind(backend, key, "fairness");
    return tenantPrefix(key);
  }
}
