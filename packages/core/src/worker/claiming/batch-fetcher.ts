import { createHash } from "node:crypto";
import { type Lock, LockHeldError } from "../../admin/locks.js";
import { AbortedError } from "../../errors.js";
import type { ParsedJob } from "../../job/define.js";
import { plainTask, type Task } from "../../job/task.js";
import { isSuspect, reservedPrefix } from "../../policy/defaults.js";
import { routeOf } from "../../policy/versions.js";
import { Loop } from "../../support/loop.js";
import { poll } from "../../support/time.js";
import type { WorkerContext } from "../context.js";
import type { HeldClaim } from "../held-claim.js";
import { BatchExecution } from "../running/batch-execution.js";
import { claim } from "./claim.js";
import type { Fetcher } from "./fetcher.js";
import { onLastCrash, quarantine } from "./quarantine.js";

const needsTurn = ({ claim }: HeldClaim) => isSuspect(claim) && onLastCrash(claim);

/** A job that may be what kills the process goes alone. The claim has not blamed it yet, as it is careful. */
function nextBatch(claimed: HeldClaim[]): HeldClaim[] {
  const suspect = claimed.find((held) => isSuspect(held.claim) && !(needsTurn(held) && quarantine.occupied));
  if (suspect) return [suspect];
  // Those that would have to wait for the quarantine must not keep the rest waiting too.
  const healthy = claimed.filter((held) => !needsTurn(held));
  return healthy.length ? healthy : claimed.slice(0, 1);
}

/** Claims and runs the batches of one job, one at a time. */
export class BatchFetcher implements Fetcher {
  readonly #loop: Loop;
  readonly #task: Task;
  #dry = false;
  #stopped = false;
  #claiming: Promise<unknown> | undefined;

  constructor(
    private readonly worker: WorkerContext,
    spec: ParsedJob,
    private readonly batch: NonNullable<ParsedJob["batch"]>,
    private readonly maxBytes: number,
  ) {
    this.#task = plainTask(spec, worker.maxPayloadBytes);
    this.#loop = new Loop(
      () => this.#turn(),
      (error) => worker.events.report(error, "Could not claim a batch"),
      1000,
    );
  }

  get idle() {
    return this.#dry && !this.#loop.woken;
  }

  wake() {
    this.#loop.wake();
  }

  onStored() {}
  shed() {}

  demand() {
    return { routes: [routeOf(this.#task.spec)], depth: this.batch.size, starved: false };
  }

  resume() {
    this.wake();
  }

  async stop() {
    this.#stopped = true;
    this.worker.chores.add(this.#loop.stop());
    await this.#claiming?.catch(() => {});
  }

  async #turn(): Promise<number> {
    this.#dry = false;
    if (quarantine.stops(this)) return this.worker.config.pollInterval;
    const ran = this.worker.lease.holds() && (await (this.batch.exclusive ? this.#runExclusive() : this.#run()));
    this.#dry = !ran;
    return ran ? 0 : this.worker.config.pollInterval;
  }

  async #runExclusive(): Promise<boolean> {
    const { client, config, id, logger } = this.worker;
    const { name, version = 1 } = this.#task.spec;
    // Taking the lock is a write, which an idle worker should not make at every poll.
    if (!(await this.#hasReady(version, config.queues))) return false;
    if (version > 1) await this.#letOlderVersionsGo(version);
    const lockName = `${reservedPrefix}batch:${Buffer.byteLength(name) > 200 ? createHash("sha256").update(name).digest("hex") : name}`;
    try {
      return await client.locks.withLock(lockName, (lock) => this.#run(lock), { ttl: config.lease, owner: id });
    } catch (error) {
      if (error instanceof LockHeldError) return false;
      if (!(error instanceof AbortedError)) throw error;
      // Its outcomes are fenced by their claims, and no other batch starts while it has those.
      logger.warn({ name }, "An exclusive batch lost its lock");
      return true;
    }
  }

  async #hasReady(version: number, queues: string[]): Promise<boolean> {
    const { name } = this.#task.spec;
    const counts = await Promise.all(
      queues.map((queue) => this.worker.backend.countJobs({ name, version, queue, stages: ["ready"] }, 1)),
    );
    return counts.some(Boolean);
  }

  /** All versions share the lock, and one that always has jobs would take it again before an older one could. */
  async #letOlderVersionsGo(own: number): Promise<void> {
    const { config, peers } = this.worker;
    const { name } = this.#task.spec;
    const serving = [config, ...(await peers.look()).living.map(({ details }) => details)];
    const older = new Map<number, string[]>();
    for (const { names, versions = [], queues } of serving) {
      for (const one of names.includes(name) ? [{ name, version: 1 }, ...versions] : versions)
        if (one.name === name && one.version < own)
          older.set(one.version, [...new Set([...(older.get(one.version) ?? []), ...queues])]);
    }
    const anyWaits = async () => (await Promise.all([...older].map((one) => this.#hasReady(...one)))).some(Boolean);
    await poll(async () => (this.#stopped || !(await anyWaits()) ? true : null), 2 * config.pollInterval);
  }

  async #run(lock?: Lock): Promise<boolean> {
    const { worker } = this;
    const { name } = this.#task.spec;
    // If the store's clock is set forward, the lock expires under its holder, whose batch goes on.
    if (lock && (await worker.backend.countJobs({ name, stages: ["prefetched", "running"] }, 1))) return false;
    if (this.#stopped) return false;
    const call = claim(
      worker,
      { names: [routeOf(this.#task.spec)], limit: this.batch.size, maxBytes: this.maxBytes },
      { bytes: 0 },
    );
    this.#claiming = call;
    const claimed = await call;
    worker.onClaimed(claimed, claimed.length === this.batch.size);
    if (this.#stopped || quarantine.stops(this)) worker.settler.giveBack(claimed.splice(0));
    const heldClaims = nextBatch(claimed);
    const [first] = heldClaims;
    if (heldClaims.length < claimed.length)
      worker.settler.giveBack(claimed.filter((held) => !heldClaims.includes(held)));
    if (!first || (needsTurn(first) && !(await this.#turnOf(first)))) return false;
    if (this.#stopped || lock?.signal.aborted || (needsTurn(first) && first.withdrawn) || !worker.lease.holds()) {
      worker.settler.giveBack(heldClaims);
      return false;
    }
    await new Promise((ended) => {
      const execution = new BatchExecution(worker, this.#task, heldClaims, performance.now(), ended);
      lock?.signal.addEventListener("abort", () => execution.abort("lock_lost"));
      execution.start();
    });
    quarantine.review();
    // The next batch must find this one's outcomes stored.
    await poll(async () => (heldClaims.some((held) => worker.heldClaims.has(held)) ? null : true), worker.config.lease);
    return true;
  }

  /** Says `false` if the suspect was given back before its turn came. */
  #turnOf(held: HeldClaim): Promise<boolean> {
    const { worker } = this;
    return new Promise((resolve) => {
      const giveBack = () => {
        worker.settler.giveBack([held]);
        resolve(false);
      };
      quarantine.add({ worker, fetcher: this, held, hasRoom: () => true, start: () => resolve(true), giveBack });
    });
  }
}
