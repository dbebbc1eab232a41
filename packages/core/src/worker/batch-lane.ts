import { createHash } from "node:crypto";
import { type Lock, LockHeldError } from "../client/locks.js";
import type { ParsedJob } from "../job/define.js";
import { isSuspect, reservedPrefix } from "../policy/defaults.js";
import { Loop } from "../support/loop.js";
import { poll } from "../support/time.js";
import { BatchExecution } from "./batch-execution.js";
import type { Lane } from "./lane.js";
import { onLastCrash, quarantine } from "./quarantine.js";
import { claim, type Holding, type Shift } from "./shift.js";
import { plainTask, type Task } from "./task.js";

const needsTurn = ({ claim }: Holding) => isSuspect(claim) && onLastCrash(claim);

/** A job that may be what kills the process goes alone. The claim has not blamed it yet, as it is careful. */
function nextBatch(claimed: Holding[]): Holding[] {
  const suspect = claimed.find((holding) => isSuspect(holding.claim) && !(needsTurn(holding) && quarantine.occupied));
  if (suspect) return [suspect];
  // Those that would have to wait for the quarantine must not keep the rest waiting too.
  const healthy = claimed.filter((holding) => !needsTurn(holding));
  return healthy.length ? healthy : claimed.slice(0, 1);
}

/** Claims and runs the batches of one job, one at a time. */
export class BatchLane implements Lane {
  readonly #loop: Loop;
  readonly #task: Task;
  #dry = false;
  #stopped = false;
  #claiming: Promise<unknown> | undefined;

  constructor(
    private readonly shift: Shift,
    spec: ParsedJob,
    private readonly batch: NonNullable<ParsedJob["batch"]>,
    private readonly maxBytes: number,
  ) {
    this.#task = plainTask(spec, shift.maxPayloadBytes);
    this.#loop = new Loop(
      () => this.#turn(),
      (error) => shift.events.report(error, "Could not claim a batch"),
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

  resume() {
    this.wake();
  }

  async stop() {
    this.#stopped = true;
    this.shift.chores.add(this.#loop.stop());
    await this.#claiming?.catch(() => {});
  }

  async #turn(): Promise<number> {
    this.#dry = false;
    if (quarantine.stops(this)) return this.shift.config.pollInterval;
    const ran = this.shift.lease.holds() && (await (this.batch.exclusive ? this.#runExclusive() : this.#run()));
    this.#dry = !ran;
    return ran ? 0 : this.shift.config.pollInterval;
  }

  async #runExclusive(): Promise<boolean> {
    const { backend, client, config, id } = this.shift;
    const { name } = this.#task.spec;
    // Taking the lock is a write, which an idle worker should not make at every poll.
    const counts = await Promise.all(
      config.queues.map((queue) => backend.countJobs({ name, queue, stages: ["ready"] }, 1)),
    );
    if (!counts.some(Boolean)) return false;
    const lockName = `${reservedPrefix}batch:${Buffer.byteLength(name) > 200 ? createHash("sha256").update(name).digest("hex") : name}`;
    try {
      return await client.locks.withLock(lockName, (lock) => this.#run(lock), { ttl: config.lease, owner: id });
    } catch (error) {
      if (error instanceof LockHeldError) return false;
      throw error;
    }
  }

  async #run(lock?: Lock): Promise<boolean> {
    const { shift } = this;
    const { name } = this.#task.spec;
    // If the store's clock is set forward, the lock expires under its holder, whose batch goes on.
    if (lock && (await shift.backend.countJobs({ name, stages: ["prefetched", "running"] }, 1))) return false;
    if (this.#stopped) return false;
    const call = claim(shift, { names: [name], limit: this.batch.size, maxBytes: this.maxBytes }, { bytes: 0 });
    this.#claiming = call;
    const claimed = await call;
    if (this.#stopped || quarantine.stops(this)) shift.settler.giveBack(claimed.splice(0));
    const holdings = nextBatch(claimed);
    const [first] = holdings;
    if (holdings.length < claimed.length)
      shift.settler.giveBack(claimed.filter((holding) => !holdings.includes(holding)));
    if (!first || (needsTurn(first) && !(await this.#turnOf(first)))) return false;
    if (this.#stopped || lock?.signal.aborted || (needsTurn(first) && first.withdrawn) || !shift.lease.holds()) {
      shift.settler.giveBack(holdings);
      return false;
    }
    await new Promise((ended) => {
      const execution = new BatchExecution(shift, this.#task, holdings, performance.now(), ended);
      lock?.signal.addEventListener("abort", () => execution.abort("lock_lost"));
      execution.start();
    });
    quarantine.review();
    // The next batch must find this one's outcomes stored.
    await poll(async () => (holdings.some((holding) => shift.holdings.has(holding)) ? null : true), shift.config.lease);
    return true;
  }

  /** Says `false` if the suspect was given back before its turn came. */
  #turnOf(holding: Holding): Promise<boolean> {
    const { shift } = this;
    return new Promise((resolve) => {
      const giveBack = () => {
        shift.settler.giveBack([holding]);
        resolve(false);
      };
      quarantine.add({ shift, lane: this, holding, hasRoom: () => true, start: () => resolve(true), giveBack });
    });
  }
}
