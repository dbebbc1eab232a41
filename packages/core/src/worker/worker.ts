import { AsyncResource } from "node:async_hooks";
import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import type { Hint } from "../backend/backend.js";
import type { Client } from "../client/client.js";
import type { Runtime } from "../client/runtime.js";
import { workerRevision } from "../client/workers.js";
import { UnknownShapes } from "../pipelines/unknown-shapes.js";
import { admit } from "../policy/admission/admit.js";
import { type Duration, parse, timerFrom } from "../support/input.js";
import { poll, within } from "../support/time.js";
import { announce } from "./announce.js";
import { Auditor } from "./auditor.js";
import { Events, type WorkerEvents } from "./events.js";
import { Gatekeeper } from "./gatekeeper.js";
import { Housekeeper } from "./housekeeper.js";
import type { Lane } from "./lane.js";
import { lanesOf, taskFinder } from "./lanes.js";
import { Lapses } from "./lapses.js";
import { Lease } from "./lease.js";
import { type WorkerOptions, workerConfig } from "./options.js";
import { PeerWatch } from "./peer-watch.js";
import { quarantine } from "./quarantine.js";
import { Roster } from "./roster.js";
import { Settler } from "./settler.js";
import { forget, type Holding, type Shift } from "./shift.js";
import { UnseenFailures } from "./unseen-failures.js";

const stopOptions = z.strictObject({ grace: timerFrom(0).default(30_000) });

export class Worker {
  readonly id = `${hostname().slice(0, 64)}:${process.pid}:${randomBytes(4).toString("hex")}`;
  readonly #shift: Shift;
  readonly #lanes: Lane[];
  readonly #gatekeeper: Gatekeeper;
  readonly #auditor: Auditor;
  readonly #lapses: Lapses;
  readonly #housekeeper: Housekeeper;
  readonly #unseenFailures: UnseenFailures;
  readonly #onStopped: () => void;
  #unsubscribe: (() => void) | undefined;
  #starting: Promise<void> | undefined;
  #stopping: Promise<void> | undefined;
  #lapsed = false;
  #graceEnds = Infinity;
  #grace = 0;

  /** @internal */
  constructor(client: Client, runtime: Runtime, options: WorkerOptions, onStopped: () => void) {
    const { backend, logger, telemetry } = runtime;
    const config = workerConfig(options);
    const events = new Events(logger, this.id);
    const lease = new Lease(config.lease, {
      beat: () => this.#beat(),
      onLapse: (blocked) => this.#lapse(blocked),
      onRenewal: () => this.#renewed(),
      onError: (error) => {
        events.report(error, "Could not renew the worker's lease");
        this.#lapses.onRenewalFailed();
      },
    });
    const settler = new Settler(backend, {
      term: () => (lease.holds() ? lease.term : -1),
      onError: (error) => events.report(error, "Could not store the outcomes of jobs"),
      claimWith: (count, ask) => this.#lanes[0]?.claimWith?.(count, ask),
      onEnded: (ending, claim, verdict) => announce(this.#shift, ending, claim, verdict),
      onStored: (holdings) => this.#stored(holdings),
    });
    this.#shift = {
      ...runtime,
      id: this.id,
      client,
      config,
      middleware: [...(telemetry ? [telemetry.middleware] : []), ...config.middleware],
      events,
      scope: new AsyncResource("strandwork.worker"),
      lease,
      peers: new PeerWatch(backend, this.id, config.lease),
      settler,
      holdings: new Roster(),
      executions: new Roster(),
      chores: new Set(),
      claiming: new Roster(),
      activity: { completed: 0, failed: 0 },
      claimed: 0,
      onDoubt: () => this.#auditor.doubt(),
      onUnseenFailure: () => this.#unseenFailures.wake(),
      onStored: (holdings) => this.#stored(holdings),
    };
    const unknownShapes = new UnknownShapes(config.plans, async () => (await this.#shift.peers.look()).living);
    const taskFor = taskFinder(this.#shift, unknownShapes);
    this.#lanes = lanesOf(this.#shift, taskFor, unknownShapes);
    this.#unseenFailures = new UnseenFailures(this.#shift, taskFor);
    this.#gatekeeper = new Gatekeeper(this.#shift, () => this.#hint("ready"));
    this.#auditor = new Auditor(this.#shift);
    this.#lapses = new Lapses(this.#shift, this.#auditor);
    this.#housekeeper = new Housekeeper(this.#shift, (living) => unknownShapes.review(living) && this.#hint("ready"));
    this.#onStopped = onStopped;
  }

  /** @internal */
  start(): Promise<void> {
    this.#starting ??= this.#start();
    return this.#starting;
  }

  on<Name extends keyof WorkerEvents>(name: Name, listener: (event: WorkerEvents[Name]) => unknown): this {
    this.#shift.events.on(name, listener);
    return this;
  }

  off<Name extends keyof WorkerEvents>(name: Name, listener: (event: WorkerEvents[Name]) => unknown): this {
    this.#shift.events.off(name, listener);
    return this;
  }

  /** Resolves once this worker has nothing running and finds nothing that it could run now. */
  async idle(): Promise<void> {
    const { holdings, chores, lease } = this.#shift;
    const quiet = () =>
      lease.holds() &&
      !holdings.size &&
      !chores.size &&
      this.#gatekeeper.idle &&
      this.#unseenFailures.idle &&
      this.#lanes.every((lane) => lane.idle);
    // Until a whole round claims nothing, because a job may enqueue others after the look that found none.
    for (let seen = -1; seen !== this.#shift.claimed && !this.#stopping; ) {
      seen = holdings.size ? -1 : this.#shift.claimed;
      this.#look();
      this.#unseenFailures.wake();
      await nextTurn();
      await poll(async () => (quiet() || this.#stopping ? true : null));
    }
  }

  /**
   * Claims no more, and waits up to `grace` (default 30 s) for running jobs. Those still running are then aborted,
   * and go back to their queues without having used an attempt. A second call can shorten the grace.
   */
  async stop(options: { grace?: Duration } = {}): Promise<void> {
    const { grace } = parse(stopOptions, options);
    if (performance.now() + grace < this.#graceEnds) {
      this.#graceEnds = performance.now() + grace;
      this.#grace = grace;
    }
    this.#stopping ??= this.#shift.scope.runInAsyncScope(this.#stop, this);
    return this.#stopping;
  }

  async #start() {
    const { backend, client, config, lease, logger } = this.#shift;
    await client.schedules.declare(config.schedules);
    await lease.start();
    await this.#housekeeper.looked();
    quarantine.join(this.#shift, () => {
      for (const lane of this.#lanes) lane.resume();
    });
    this.#unsubscribe = backend.subscribe?.((hint) => this.#hint(hint));
    this.#auditor.start();
    this.#housekeeper.start();
    // After the caller has had its turn to add listeners.
    setImmediate(() => {
      this.#look();
      this.#unseenFailures.wake();
    });
    logger.info({ workerId: this.id, queues: config.queues, concurrency: config.concurrency }, "Worker started");
  }

  #beat(): Promise<void> {
    const { backend, config, executions } = this.#shift;
    const { queues, names, concurrency, plans, lease } = config;
    const pipelines = [...new Set(plans.map((plan) => plan.name))];
    const details = {
      host: hostname(),
      pid: process.pid,
      queues,
      names,
      pipelines,
      concurrency,
      running: executions.size,
      lease,
      revision: workerRevision,
    };
    return backend.heartbeat(this.id, config.lease, details);
  }

  #hint(hint: Hint) {
    if (hint === "gates") this.#gatekeeper.wake(true);
    else for (const lane of this.#lanes) lane.wake();
  }

  #look() {
    this.#gatekeeper.wake(false);
    this.#hint("ready");
  }

  #stored(holdings: Holding[]) {
    for (const holding of holdings) forget(this.#shift, holding);
    quarantine.review();
    for (const lane of this.#lanes) lane.onStored();
    if (!this.#shift.backend.subscribe) this.#look();
  }

  #renewed() {
    this.#housekeeper.onRenewal();
    // Hints that came during the lapse led to no claim.
    if (this.#lapsed) this.#look();
    this.#lapsed = false;
    void this.#lapses.onRenewal();
  }

  #lapse(blocked: boolean) {
    const { executions, logger } = this.#shift;
    this.#lapsed = true;
    logger.warn({ workerId: this.id, running: executions.size }, "The worker's lease lapsed");
    this.#shed();
    this.#lapses.onLapse(blocked);
  }

  #shed() {
    for (const lane of this.#lanes) lane.shed();
    quarantine.shed(this.#shift);
  }

  async #stop() {
    const { backend, chores, config, events, executions, holdings, lease, logger, settler } = this.#shift;
    const started = await this.#starting?.then(
      () => true,
      () => false,
    );
    if (!started) return;
    const claimsEnded = Promise.all(this.#lanes.map((lane) => lane.stop()));
    this.#shed();
    await poll(async () => (!executions.size || performance.now() >= this.#graceEnds ? true : null));
    for (const execution of executions) execution.abort("stopping", Math.min(config.abortGrace, this.#grace));
    await poll(async () => (executions.size ? null : true));
    this.#unsubscribe?.();

    let gaveUp = false;
    const handOver = async () => {
      await claimsEnded;
      await poll(async () => (holdings.size && !gaveUp ? null : true));
      await this.#unseenFailures.stop();
      await Promise.all([...chores, this.#gatekeeper.stop(), this.#auditor.stop(), this.#housekeeper.stop()]);
      if (gaveUp) return;
      await backend.clearLocks(this.id);
      // The jobs behind those that just ended should not have to wait for another worker's poll.
      const { admitAt, now } = await backend.peek();
      if (admitAt !== null && admitAt <= now) await admit(backend);
      await this.#housekeeper.storeActivity();
      await lease.stop();
      await backend.removeWorker(this.id);
    };
    // With the database away for this long, other workers are about to recover whatever is left.
    const handedOver = handOver().catch((error) => events.report(error, "Could not sign the worker off"));
    gaveUp = !(await within(Math.max(config.lease, 5000), handedOver));
    if (gaveUp) {
      const left = holdings.size
        ? `${holdings.size} outcome(s) were not stored`
        : "A failure hook or the database did not answer in time";
      events.report(new Error(left), "The worker stopped before it could finish");
    }
    const upkeep = [this.#gatekeeper, this.#auditor, this.#housekeeper, this.#unseenFailures, this.#lapses];
    for (const part of [settler, lease, ...upkeep]) void part.stop();
    quarantine.leave(this.#shift);
    this.#onStopped();
    logger.info({ workerId: this.id }, "Worker stopped");
    events.emit("stopped", {});
  }
}
