import type { AttemptError, ClaimRef, StoredJob } from "../../backend/job.js";
import { StrandworkError, UnknownOutcomeError } from "../../errors.js";
import { errorFrom } from "../../job/failure.js";
import type { Task } from "../../job/task.js";
import { lastErrorOf } from "../../policy/history.js";
import { mostTakes } from "../../policy/notices.js";
import { newToken } from "../../policy/random.js";
import { failureCodes } from "../../policy/transitions.js";
import { Loop } from "../../support/loop.js";
import { within } from "../../support/time.js";
import type { WorkerContext } from "../context.js";
import { schemaPatience } from "../inbox/entry.js";
import { announceFailure, callHook } from "../settling/announce.js";

/** Few, because their payloads are read, and held until their hooks return. */
const batchSize = 8;

type Notice = ClaimRef & { takes: number };

/**
 * Announces the jobs of this worker's kinds that failed outside any attempt, whoever found that they had, and calls
 * `onPermanentFailure` again where a worker was lost before it had returned.
 */
export class UnseenFailures {
  readonly #loop: Loop;
  #quiet = false;
  /** Kept until their jobs have been read. */
  #taken: Notice[] = [];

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
    const { backend, config, notices } = this.worker;
    this.#quiet = false;
    if (!this.#taken.length) this.#taken = await this.#take();
    const ids = this.#taken.map(({ id }) => id);
    const jobs = ids.length ? await backend.findJobs({ ids, stages: ["failed"] }, { limit: ids.length }) : [];
    const hooks = this.#taken.splice(0).map((notice) => {
      // It has no job if an operator has retried or destroyed that.
      const job = jobs.find(({ id }) => id === notice.id);
      const hook = Promise.resolve(job && this.#announce(job, notice.takes));
      notices.removeAfter(hook, notice);
      return hook;
    });
    // A hook that hangs must not silence those of other jobs.
    await within(config.abortGrace, Promise.all(hooks));
    this.#quiet = ids.length === 0;
    return ids.length ? 0 : Math.max(config.pollInterval, 1000);
  }

  async #take(): Promise<Notice[]> {
    const { backend, config, id: owner, lease, notices } = this.worker;
    const { queues, names } = config;
    // Without a lease, other workers would free the notices again.
    if (!names.length || !lease.holds()) return [];
    const doubted = [...notices.doubted];
    const token = newToken();
    try {
      const taken = await backend.takeFailures({ owner, token, doubted, queues, names, limit: batchSize });
      if (!taken.length) for (const one of doubted) notices.doubted.delete(one);
      return taken.map((notice) => ({ ...notice, token }));
    } catch (error) {
      if (error instanceof UnknownOutcomeError) notices.doubted.add(token);
      throw error;
    }
  }

  async #announce(job: StoredJob, takes: number): Promise<void> {
    const { worker } = this;
    const last = lastErrorOf(job) as AttemptError;
    const code = failureCodes[last.name as keyof typeof failureCodes];
    // It has since been retried by hand and has failed in an attempt, which was announced. An aborted one may
    // instead have been abandoned by a worker that is gone.
    if (takes === 1 && !code && last.name !== "AbortedError") return;
    const claim = { ...job, attempts: last.attempt - 1, token: "" };
    if (takes > mostTakes) {
      const error = new Error(`Job ${job.id}'s worker was lost ${mostTakes} times before its hook had returned`);
      return worker.events.report(error, "Gave up calling onPermanentFailure");
    }
    const task = this.taskFor(claim);
    const error = code ? Object.assign(new StrandworkError(code, last.message), { name: last.name }) : errorFrom(last);
    const reading = (async () => task.payload(claim))().catch(() => undefined);
    // A schema that hangs may be the very reason for the failure.
    const payload = (await within(schemaPatience, reading)) ? await reading : undefined;
    const failure = { task, error, payload, duration: 0 };
    await (takes === 1
      ? announceFailure(worker, failure, claim)
      : callHook(worker, "onPermanentFailure", failure, claim));
  }
}
