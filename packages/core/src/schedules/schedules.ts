import { z } from "zod";
import type { Schedule, ScheduleStore } from "../backend/schedules.js";
import { StrandworkError, ValidationError } from "../errors.js";
import { type AnyJob, type JobDefinition, specOf } from "../job/define.js";
import { type JobOptions, jobOptions } from "../job/options.js";
import { prepareJob } from "../job/prepare.js";
import { newToken } from "../policy/random.js";
import { runsKept } from "../policy/schedule-runs.js";
import type { Runtime } from "../runtime/runtime.js";
import { checkKey, count, key, parse } from "../support/input.js";
import { decode } from "../support/json.js";
import { dateOf } from "../support/time.js";
import type { Timing } from "./cron.js";
import { expressionProblem } from "./expression.js";
import { loadCron, mustSkip, type ScheduleSpec } from "./fire.js";
import { fewAtOnce, pagesOf } from "./pacing.js";
import { firedUntil } from "./rewind.js";
import { runReader, runsOf, type ScheduleRun, saveFiring } from "./runs.js";
import { zoneProblem } from "./zone-names.js";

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

export interface ScheduleInfo extends Omit<ScheduleSpec, "job" | "written"> {
  name: string;
  /** The job's name. */
  job: string;
  queue: string;
  payload: unknown;
  paused: boolean;
  /** `null` while it is paused. */
  nextAt: Date | null;
  lastAt: Date | null;
  lastJobId: string | null;
  /** Present if its stored zone or expression is one that `set` refuses for a new schedule. It still fires. */
  warnings?: string[];
}

export interface ScheduleDetails extends ScheduleInfo {
  /** The latest first. */
  runs: ScheduleRun[];
}

const getOptions = z.strictObject({ runs: count.max(runsKept).default(runsKept) });

const scheduleOptions = z.strictObject({
  name: key,
  cron: z.string().trim().max(255),
  timezone: z.string().max(255).default("UTC"),
  job: z.unknown(),
  payload: z.unknown().optional(),
  options: jobOptions.omit({ runAt: true, expiresAt: true }).default({}),
  catchUp: z.enum(["none", "last", "all"]).default("last"),
  maxCatchUp: count.max(1000).default(100),
  skipIfUnfinished: z.boolean().default(false),
});

function* problemsOf({ cron, timezone }: Timing): Generator<[option: keyof Timing, problem: string]> {
  const [ofZone, ofExpression] = [zoneProblem(timezone), expressionProblem(cron)];
  if (ofZone) yield ["timezone", ofZone];
  if (ofExpression) yield ["cron", ofExpression];
}

function infoOf({ name, spec, nextAt, lastAt, lastJobId }: Schedule): ScheduleInfo {
  const { job, written, ...rest }: ScheduleSpec = JSON.parse(spec);
  const warnings = Array.from(problemsOf(rest), ([option, problem]) => `${option}: ${problem}`);
  return {
    name,
    ...rest,
    cron: written ?? rest.cron,
    job: job.name,
    queue: job.queue,
    payload: decode(job.payload),
    paused: nextAt === null,
    nextAt: dateOf(nextAt),
    lastAt: dateOf(lastAt),
    lastJobId,
    ...(warnings.length > 0 && { warnings }),
  };
}

export class Schedules {
  readonly #runtime: Runtime;

  /** @internal */
  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  get #store(): ScheduleStore {
    return this.#runtime.backend.schedules;
  }

  /** Creates or replaces the schedule of that name. One that is paused stays so. */
  async set<Job extends AnyJob>(schedule: ScheduleOptions<Job>): Promise<void> {
    const { backend, maxPayloadBytes } = this.#runtime;
    const { name, job: definition, payload, options, ...rest } = parse(scheduleOptions, schedule);
    const job = await prepareJob(this.#runtime.definitions.note(specOf(definition)), payload, options, maxPayloadBytes);
    if (job.idempotency)
      throw new ValidationError(
        "idempotency",
        "every run of a schedule would have the same key, so it cannot have one",
      );
    const { storedForm, nextSlot } = await loadCron();
    for (;;) {
      const [old] = await this.#store.list({ name });
      const was: ScheduleSpec | undefined = old && JSON.parse(old.spec);
      this.#checkTiming(name, rest, was);
      const cron = was?.cron === rest.cron ? was.cron : storedForm(rest.cron);
      const spec: ScheduleSpec = { ...rest, cron, job, ...(cron !== rest.cron && { written: rest.cron }) };
      const text = JSON.stringify(spec);
      if (old?.spec === text) return;
      // A deploy that leaves the timing alone must not swallow a slot that came due during it.
      const sameTiming = old && was?.cron === spec.cron && was.timezone === spec.timezone;
      const nextAt =
        sameTiming || old?.nextAt === null
          ? old.nextAt
          : nextSlot(spec, firedUntil(old?.lastAt ?? null, await backend.now()));
      const next = {
        lastAt: null,
        lastJobId: null,
        unserved: 0,
        ...old,
        name,
        spec: text,
        nextAt,
        revision: newToken(),
      };
      if (await this.#store.save(next, old?.revision ?? null, [])) return;
    }
  }

  /** @internal Sets the schedules that a worker was started with. */
  readonly declare = async (schedules: ScheduleOptions[]): Promise<void> => {
    const byName = new Map<string, ScheduleOptions>();
    for (const schedule of schedules) {
      if ((byName.get(schedule?.name) ?? schedule) !== schedule)
        throw new ValidationError("schedules", `has two schedules named ${JSON.stringify(schedule?.name)}`);
      byName.set(schedule?.name, schedule);
    }
    await fewAtOnce([...byName.values()], (schedule) => this.set(schedule));
  };

  /** Says whether there was one. Jobs that it has already enqueued stay. */
  async remove(name: string): Promise<boolean> {
    return this.#store.remove(checkKey("name", name));
  }

  async list(): Promise<ScheduleInfo[]> {
    const all: ScheduleInfo[] = [];
    for await (const page of pagesOf(this.#store)) all.push(...page.map(infoOf));
    return all;
  }

  /** With its latest runs: 30, or as many as `runs` says. */
  async get(name: string, options: { runs?: number } = {}): Promise<ScheduleDetails | null> {
    const { backend } = this.#runtime;
    const read = runReader(backend.history, checkKey("name", name), parse(getOptions, options).runs);
    const [schedule] = await this.#store.list({ name: checkKey("name", name) });
    return schedule ? { ...infoOf(schedule), runs: read ? await runsOf(backend, await read(), read) : [] } : null;
  }

  /** It fires no more until it is resumed. Jobs that it has enqueued go on. Says `false` if it was already paused. */
  async pause(name: string): Promise<boolean> {
    return this.#change(name, async (schedule) => schedule.nextAt !== null && this.#setNext(schedule, null));
  }

  /** It fires again from its next slot. Those that passed meanwhile are not caught up. Says `false` unless it was paused. */
  async resume(name: string): Promise<boolean> {
    const { nextSlot } = await loadCron();
    return this.#change(name, async (schedule) => {
      if (schedule.nextAt !== null) return false;
      const from = firedUntil(schedule.lastAt, await this.#runtime.backend.now());
      return this.#setNext(schedule, nextSlot(JSON.parse(schedule.spec), from));
    });
  }

  /** Enqueues its job now, even while it is paused, and leaves its slots alone. It heeds `skipIfUnfinished`. */
  async runNow(name: string): Promise<ScheduleRun> {
    const { backend } = this.#runtime;
    const records = await this.#change(name, async (schedule) => {
      const spec: ScheduleSpec = JSON.parse(schedule.spec);
      const slot = await backend.now();
      const firing = (await mustSkip(backend, spec, schedule))
        ? { slots: [], passed: { slot, state: "skipped" as const } }
        : { slots: [slot] };
      return saveFiring(backend, schedule, {}, { job: spec.job, manual: true, ...firing });
    });
    return (await runsOf(backend, records, runReader(backend.history, name, runsKept)))[0] as ScheduleRun;
  }

  /** `write` gives `null` if someone else wrote the schedule first, and is then called again. */
  async #change<T>(name: string, write: (schedule: Schedule) => Promise<T | null>): Promise<T> {
    for (;;) {
      const [schedule] = await this.#store.list({ name: checkKey("name", name) });
      if (!schedule) throw new StrandworkError("not_found", `There is no schedule ${JSON.stringify(name)}`);
      const result = await write(schedule);
      if (result !== null) return result;
    }
  }

  async #setNext(schedule: Schedule, nextAt: number | null): Promise<true | null> {
    return (await this.#store.save({ ...schedule, nextAt, revision: newToken() }, schedule.revision, [])) || null;
  }

  /** What is already stored is let through, or an upgrade would stop a program that sets it at every start. */
  #checkTiming(name: string, timing: Timing, stored: Timing | undefined) {
    for (const [option, problem] of problemsOf(timing)) {
      if (stored?.[option] !== timing[option]) throw new ValidationError(option, problem);
      this.#runtime.logger.warn({ schedule: name, problem }, "A schedule may not fire when it was meant to");
    }
  }
}
