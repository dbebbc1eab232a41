import type { StoredJob } from "../../backend/job.js";
import { StrandworkError } from "../../errors.js";
import type { Task } from "../../job/task.js";
import { failureCodes } from "../../policy/transitions.js";
import { Loop } from "../../support/loop.js";
import { within } from "../../support/time.js";
import type { WorkerContext } from "../context.js";
import { announceFailure } from "../settling/announce.js";

/** Few, because their payloads are read, and held until their hooks return. */
const batchSize = 8;

/** Announces the jobs of this worker's kinds that expired or used up their crashes, whoever found that they had. */
export class UnseenFailures {
  readonly #loop: Loop;
  #quiet = false;
  /** Their notices are gone, so they are kept until their jobs have been read. */
  #taken: string[] = [];

  constructor(
    private readonly worker: WorkerContext,
    private readonly taskFor: (claim: StoredJob & { token: string }) => Task,
  ) {
    this.#loop = new Loop(
      () => this.#turn(),
      (error) => worker.events.report(error, "Could not look for jobs that expired or crashed"),
      1000,
    );
  }

  /** A look that began after the latest `wake` found nothing. */
  get idle() {
    return this.#quiet && !this.#loop.woken;
  }

  wake() {
    this.#loop.wake();
  }

  stop(): Promise<void> {
    return this.#loop.stop();
  }

  async #turn(): Promise<number> {
    const { backend, config } = this.worker;
    const { queues, names } = config;
    this.#quiet = false;
    if (!this.#taken.length && names.length)
      this.#taken = (await backend.takeFailures?.({ queues, names, limit: batchSize })) ?? [];
    const ids = this.#taken;
    const jobs = ids.length ? await backend.findJobs({ ids, stages: ["failed"] }, { limit: ids.length }) : [];
    this.#taken = [];
    // A hook that hangs must not silence those of other jobs.
    await within(config.abortGrace, Promise.all(jobs.map((job) => this.#announce(job))));
    this.#quiet = ids.length === 0;
    return ids.length ? 0 : Math.max(config.pollInterval, 1000);
  }

  async #announce(job: StoredJob) {
    const { name, message } = job.errors.at(-1) ?? {};
    const code = failureCodes[name as keyof typeof failureCodes];
    // It has since been retried by hand and has failed in an attempt, which was announced.
    if (!code) return;
    const claim = { ...job, token: "" };
    const task = this.taskFor(claim);
    const error = Object.assign(new StrandworkError(code, message as string), { name });
    const payload = await (async () => task.payload(claim))().catch(() => undefined);
    await announceFailure(this.worker, { task, error, payload, duration: 0 }, claim);
  }
}
