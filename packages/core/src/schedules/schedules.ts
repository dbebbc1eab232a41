import { z } from "zod";
import type { ScheduleStore } from "../backend/optional.js";
import { type Runtime, requireFeature } from "../client/runtime.js";
import { type AnyJob, type JobDefinition, specOf } from "../job/define.js";
import { type JobOptions, jobOptions } from "../job/options.js";
import { prepareJob } from "../job/prepare.js";
import { isLimited } from "../policy/enqueue.js";
import { newToken } from "../policy/transitions.js";
import { checkKey, count, key, parse } from "../support/input.js";
import { decode } from "../support/json.js";
import { dateOf } from "../support/time.js";
import { loadCron, type ScheduleSpec } from "./fire.js";

export interface ScheduleOptions<Job extends AnyJob = AnyJob> {
  name: string;
  /** Five fields, or six with seconds first. */
  cron: string;
  /** An IANA name. Default `"UTC"`. */
  timezone?: string;
  job: Job;
  payload?: Job extends JobDefinition<infer _Payload, infer _Result, infer Input> ? Input : never;
  options?: Omit<JobOptions, "runAt" | "expiresAt">;
  /** Which of the slots that passed while no worker ran are fired late. Default `"last"`. */
  catchUp?: "none" | "last" | "all";
  /** `catchUp: "all"` fires only the latest this many. Default 100, at most 1,000. */
  maxCatchUp?: number;
  /** Passes over a slot while the job of an earlier one is unfinished. */
  skipIfUnfinished?: boolean;
}

export interface ScheduleInfo extends Omit<ScheduleSpec, "job"> {
  name: string;
  /** The job's name. */
  job: string;
  queue: string;
  payload: unknown;
  nextAt: Date | null;
  lastAt: Date | null;
  lastJobId: string | null;
}

const scheduleOptions = z.strictObject({
  name: key,
  cron: z.string().trim().max(255),
  timezone: z.string().default("UTC"),
  job: z.unknown(),
  payload: z.unknown().optional(),
  options: jobOptions.omit({ runAt: true, expiresAt: true }).default({}),
  catchUp: z.enum(["none", "last", "all"]).default("last"),
  maxCatchUp: count.max(1000).default(100),
  skipIfUnfinished: z.boolean().default(false),
});

export class Schedules {
  readonly #runtime: Runtime;

  /** @internal */
  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  get #store(): ScheduleStore {
    const { backend } = this.#runtime;
    requireFeature(backend, "schedules");
    return backend.schedules;
  }

  /** Creates or replaces the schedule of that name. */
  async set<Job extends AnyJob>(schedule: ScheduleOptions<Job>): Promise<void> {
    const { backend, maxPayloadBytes } = this.#runtime;
    const { name, job: definition, payload, options, ...rest } = parse(scheduleOptions, schedule);
    const job = await prepareJob(specOf(definition), payload, options, maxPayloadBytes);
    if (job.singleton !== null || isLimited(job)) requireFeature(backend, "createSingleton");
    const spec: ScheduleSpec = { ...rest, job };
    const text = JSON.stringify(spec);
    const now = await backend.now();
    const { checkTiming, nextSlot } = await loadCron();
    checkTiming(spec, now);
    for (;;) {
      const [old] = await this.#store.list({ name });
      if (old?.spec === text) return;
      const was: ScheduleSpec | undefined = old && JSON.parse(old.spec);
      // A deploy that leaves the timing alone must not swallow a slot that came due during it.
      const sameTiming = old && was?.cron === spec.cron && was.timezone === spec.timezone;
      const nextAt = sameTiming ? old.nextAt : nextSlot(spec, Math.max(now, old?.lastAt ?? 0));
      const next = { lastAt: null, lastJobId: null, ...old, name, spec: text, nextAt, revision: newToken() };
      if (await this.#store.save(next, old?.revision ?? null, [])) return;
    }
  }

  /** @internal Sets the schedules that a worker was started with. */
  async declare(schedules: ScheduleOptions[]): Promise<void> {
    for (const schedule of schedules) await this.set(schedule);
  }

  /** Says whether there was one. Jobs that it has already enqueued stay. */
  async remove(name: string): Promise<boolean> {
    return this.#store.remove(checkKey("name", name));
  }

  async list(): Promise<ScheduleInfo[]> {
    return (await this.#store.list({})).map(({ name, spec, nextAt, lastAt, lastJobId }) => {
      const { job, ...rest }: ScheduleSpec = JSON.parse(spec);
      const times = { nextAt: dateOf(nextAt), lastAt: dateOf(lastAt) };
      return { name, ...rest, job: job.name, queue: job.queue, payload: decode(job.payload), ...times, lastJobId };
    });
  }
}
