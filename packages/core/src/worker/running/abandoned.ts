import type { AbandonedJob, Backend } from "../../backend/backend.js";
import type { Job } from "../../backend/job.js";
import { keysOf } from "../../policy/lines.js";
import { poll } from "../../support/time.js";
import { forget, type WorkerContext } from "../context.js";
import type { HeldClaim } from "../held-claim.js";
import { endLog } from "../logging/job-log.js";
import { type Ending, summaryOf } from "../settling/ending.js";
import { type Verdict, withConsequences } from "../settling/verdict.js";

/** How many jobs a heartbeat names, and how many characters each one's verdict may take. */
const [mostNamed, longestVerdict] = [100, 4000];

/** A job whose attempt has a verdict while its handler is still running. */
export interface Abandonment {
  readonly held: HeldClaim;
  verdict: Verdict;
  ending: Ending;
  /** Its job has keys, so the verdict waits. It then no longer counts among the worker's `heldClaims`. */
  kept: boolean;
  timer?: NodeJS.Timeout;
}

async function hasKeys(backend: Backend, job: Job): Promise<boolean> {
  if (job.strand !== null || job.singleton !== null || keysOf(job).length > 0) return true;
  // A fairness key keeps jobs apart only while its tenant has a limit.
  const tenant = job.settings.fairness?.tenant;
  return tenant !== undefined && (await backend.listLimits()).some((limit) => limit.tenant === tenant);
}

function recordOf({ held: { claim }, verdict }: Abandonment): AbandonedJob {
  const brief = "error" in verdict ? { ...verdict, error: { ...verdict.error, stack: undefined } } : verdict;
  return { id: claim.id, name: claim.name, ...(JSON.stringify(brief).length <= longestVerdict && { verdict: brief }) };
}

/**
 * Storing a verdict frees the job's keys, and lets it be retried. So the verdict on a job with keys waits for as long as
 * its handler runs, and the job stays claimed.
 */
export class Abandoned {
  readonly #all = new Map<HeldClaim, Abandonment>();
  /** Takes the verdicts in place of the settler, once the worker is stopping. */
  #parting: ((ended: Abandonment) => void) | undefined;

  constructor(private readonly context: () => WorkerContext) {}

  get kept(): Abandonment[] {
    // A handler's own transaction may have completed its job.
    for (const held of this.#all.keys()) if (!held.execution) this.#all.delete(held);
    return [...this.#all.values()].filter(({ kept }) => kept);
  }

  /** For the worker's heartbeat. */
  get records(): AbandonedJob[] {
    return this.kept.slice(0, mostNamed).map(recordOf);
  }

  /** A later verdict replaces an earlier one. The keys are kept for at most `patience` milliseconds. */
  add(held: HeldClaim, verdict: Verdict, ending: Ending, patience: number): void {
    const known = this.#all.get(held);
    const one: Abandonment = Object.assign(known ?? { held, kept: false }, {
      verdict: withConsequences(verdict, held.claim, ending),
      ending,
    });
    this.#all.set(held, one);
    if (patience <= 0) this.release(held);
    if (patience <= 0 || known) return;
    if (patience < Infinity) one.timer = setTimeout(() => this.release(held), patience).unref();
    void this.#keepIfKeyed(one);
  }

  /** Has its verdict stored. */
  release(held: HeldClaim): void {
    const one = this.#all.get(held);
    this.#all.delete(held);
    clearTimeout(one?.timer);
    if (!one || !held.execution) return;
    if (one.kept && this.#parting) {
      held.execution = undefined;
      this.#parting(one);
      return;
    }
    const worker = this.context();
    if (one.kept) {
      worker.heldClaims.add(held);
      held.account.bytes += held.bytes;
    }
    worker.settler.add(held, one.verdict, one.ending, endLog(worker, held, one.verdict));
  }

  /** Gives the jobs that are kept. Their verdicts will go to `onEnded`. */
  part(onEnded: (ended: Abandonment) => void): Abandonment[] {
    this.#parting = onEnded;
    for (const { held, kept } of this.#all.values()) if (!kept) this.release(held);
    return this.kept;
  }

  /** A claim does not say which keys its job has. */
  async #keepIfKeyed(one: Abandonment) {
    const worker = this.context();
    const { backend, events, lease, logger } = worker;
    const { held } = one;
    const isOpen = () => this.#all.get(held) === one && held.execution !== undefined;
    const ask = async () => {
      if (!isOpen()) return false;
      try {
        const [job] = await backend.findJobs({ ids: [held.claim.id] }, { limit: 1 });
        // Even if another worker has the job by now: this handler then runs beside that one, and its process should end.
        return job !== undefined && (one.ending.task.spec.batch?.exclusive === true || (await hasKeys(backend, job)));
      } catch (error) {
        events.report(error, "Could not learn whether an abandoned job has keys");
        return null;
      }
    };
    if (!(await poll(ask)) || !isOpen()) return this.release(held);
    one.kept = true;
    forget(worker, held);
    worker.onStored([]);
    lease.renewNow();
    const job = summaryOf(held.claim);
    logger.warn({ job }, "A handler ignored its abort. Its job keeps its keys until it returns or this process ends");
    events.emit("abandoned", { job });
  }
}
