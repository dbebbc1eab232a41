import { hash } from "node:crypto";
import type { Job, JobIdentity, JobSettings, KeyLimits, Stage } from "../backend/job.js";
import { reservedPrefix } from "./defaults.js";

/** Starts the name of every line, and of whatever else admission keeps beside concurrency keys. */
export const linePrefix = `${reservedPrefix}line:`;
export const fairLinePrefix = `${linePrefix}f`;
/** Starts the place at which a queue's fair jobs wait for their turn. */
export const windowPrefix = `${linePrefix}w`;

const digest = (value: unknown, length = 20) => hash("sha256", JSON.stringify(value), "base64url").slice(0, length);

/**
 * How the names of all of one tenant's lines start, so that its jobs are one range of the index. It is also the key
 * under which the tenant is limited or paused.
 */
export const tenantPrefix = (tenant: string) => fairLinePrefix + digest(tenant, 12);

export const tenantKeyLength = tenantPrefix("").length;
export const isTenantKey = (key: string) => key.length === tenantKeyLength && key.startsWith(fairLinePrefix);
/** The `tenantPrefix` with which a fair line's name starts. */
export const tenantKeyOf = (line: string) => line.slice(0, tenantKeyLength);

export const windowOf = (queue: string) => windowPrefix + digest(queue);

export const partyOf = (place: string, queue: string, priority: number, tenant: string) =>
  `${linePrefix}p${digest([place, queue, priority, tenant])}`;

export const isLined = ({ keys, fairness }: JobSettings) => keys !== undefined || fairness !== undefined;

export function lineOf(job: JobIdentity): string | null {
  if (!isLined(job.settings)) return job.concurrencyKey;
  const { queue, name, route, priority } = job;
  const { keys, fairness } = job.settings;
  const prefix = fairness ? tenantPrefix(fairness.tenant) : `${linePrefix}k`;
  return prefix + digest([queue, route ?? name, priority, keys, fairness], 16);
}

/** The job's concurrency keys, each with the job's limits on it. */
export function keysOf({ concurrencyKey, settings }: Pick<Job, "concurrencyKey" | "settings">): KeyLimits[] {
  if (isLined(settings)) return settings.keys ?? [];
  return concurrencyKey === null ? [] : [{ ...settings, key: concurrencyKey }];
}

export const isAdmitted = (stage: Stage) => stage === "ready" || stage === "prefetched" || stage === "running";
