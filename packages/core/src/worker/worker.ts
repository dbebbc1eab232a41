import { AsyncResource } from "node:async_hooks";
import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import { recordVersions } from "../admin/versions.js";
import type { Hint } from "../backend/backend.js";
import { UnknownShapes } from "../pipelines/unknown-shapes.js";
import { admit } from "../policy/admission/admit.js";
import { UsualRuns } from "../policy/usual-runs.js";
import type { Runtime } from "../runtime/runtime.js";
import { IndexedSet } from "../support/indexed-set.js";
import { type Duration, parse, timerFrom } from "../support/input.js";
import { poll, within } from "../support/time.js";
import type { Fetcher } from "./claiming/fetcher.js";
import { fetchersOf, taskFinder } from "./claiming/fetchers.js";
import { quarantine } from "./claiming/quarantine.js";
import { forget, type WorkerContext } from "./context.js";
import { type Budget, budgetOf, type DrainOptions, type DrainResult, drain } from "./draining/drain.js";
import { Events, type WorkerEvents } from "./events.js";
import { healthOf, type WorkerHealth } from "./health.js";
import type { HeldClaim, RunningHandler } from "./held-claim.js";
import { InboxMover } from "./inbox/inbox-mover.js";
import { StallWatch } from "./inbox/stall.js";
import { Pools } from "./isolation/pools.js";
import { LogWriter } from "./logging/log-writer.js";
import { type WorkerOptions, workerConfig } from "./options.js";
import { Abandoned } from "./running/abandoned.js";
import { announce } from "./settling/announce.js";
import { OwnNotices } from "./settling/own-notices.js";
import { Settler } from "./settling/settler.js";
import { Habits } from "./steps/habits.js";
import { JournalRoom } from "./steps/journal-room.js";
import { StepWriter } from "./steps/step-writer.js";
import { Admitter } from "./upkeep/admitter.js";
import { BlockWatch } from "./upkeep/block-watch.js";
import { ClaimAuditor } from "./upkeep/claim-auditor.js";
import { sendHeartbeat } from "./upkeep/heartbeat.js";
import { Housekeeper } from "./upkeep/housekeeper.js";
import { Lapses } from "./upkeep/lapses.js";
import { Lease } from "./upkeep/lease.js";
import { wakeMisfits } from "./upkeep/misfit-waker.js";
import { Parting } from "./upkeep/parting.js";
import { PeerWatch } from "./upkeep/peer-watch.js";
import { UnseenFailures } from "./upkeep/unseen-failures.js";

const stopOptions = z.strictObject({ grace: timerFrom(0).default(30_000) });

export class Worker {
  readonly id = `${hostname().slice(0, 64)}:${process.pid}:${randomBytes(4).toString("hex")}`;
  readonly #worker: WorkerContext;
  readonly #fetchers: Fetcher[];
  readonly #admitter: Admitter;
  readonly #inbox: InboxMover | undefined;
  readonly #auditor: ClaimAuditor;
  readonly #lapses: Lapses;
  readonly #housekeeper: Housekeeper;
  readonly #unseenFailures: UnseenFailures;
  readonly #onStopped: () => void;
  #unsubscribe: (() => void) | undefined;
  #starting: Promise<void> | undefined;
  #stopping: Promise<void> | undefined;
  #stopped = false;
  #lapsed = false;
  #graceEnds = Infinity;
  #abortGrace = 0;

  /** @internal */
  constructor(client: WorkerContext["client"], runtime: Runtime, options: WorkerOptions, onStopped: () => void) {
    const { backend, logger, telemetry } = runtime;
    const config = workerConfig(options);
    for (const spec of [...config.steps, ...config.jobs]) runtime.definitions.note(spec);
    const events = new Events(logger, this.id);
    const lease = new Lease(config.lease, {
      beat: () => sendHeartbeat(this.#worker),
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
      claimWith: (count, ask) => this.#fetchers[0]?.claimWith?.(count, ask),
      onEnded: (ending, claim, verdict) => announce(this.#worker, ending, claim, verdict),
      onStored: (heldClaims) => this.#stored(heldClaims),
    });
    const chores = new Set<Promise<void>>();
    let stepWriter: StepWriter | undefined;
    const executions = new IndexedSet<RunningHandler>();
    this.#worker = {
      ...runtime,
      id: this.id,
      client,
      config,
      middleware: [...(telemetry ? [telemetry.middleware] : []), ...config.middleware],
      events,
      scope: new AsyncResource("strandwork.worker"),
      lease,
      peers: new PeerWatch(backend, this.id, config.lease, (id) => quarantine.hasWorker(id)),
      settler,
      stepWriter(store) {
        stepWriter ??= new StepWriter(store, (error) => events.report(error, "Could not store the steps of jobs"));
        return stepWriter;
      },
      logWriter: new LogWriter(backend.history, this.id, (error) =>
        events.report(error, "Could not store the logs of jobs"),
      ),
      habits: new Habits(),
      journalRoom: new JournalRoom(config.maxHeldBytes),
      abandoned: new Abandoned(() => this.#worker),
      heldClaims: new IndexedSet(),
      executions,
      pools: new Pools((error) => events.report(error, "An idle thread or process died")),
      inboxWatch: new StallWatch(),
      blocks: new BlockWatch(config.lease, executions, events, logger),
      chores,
      notices: new OwnNotices(backend, chores, (error) =>
        events.report(error, "Could not note that failure hooks returned"),
      ),
      completingIn: new Set(),
      transactions: 0,
      claiming: new IndexedSet(),
      activity: { completed: 0, failed: 0 },
      usualRuns: new UsualRuns(),
      stopping: false,
      claimed: 0,
      onClaimed: (claimed, full) => this.#admitter.onClaimed(claimed, full),
      onDoubt: () => this.#auditor.doubt(),
      onUnseenFailure: () => this.#unseenFailures.wake(),
      onStored: (heldClaims) => this.#stored(heldClaims),
    };
    const unknownShapes = new UnknownShapes(config.plans, async () => (await this.#worker.peers.look()).living);
    const taskFor = taskFinder(this.#worker, unknownShapes);
    this.#fetchers = fetchersOf(this.#worker, taskFor, unknownShapes);
    this.#unseenFailures = new UnseenFailures(this.#worker, taskFor);
    if (config.jobs.length) {
      this.#inbox = new InboxMover(this.#worker, backend.inbox, () => {
        this.#look();
        this.#unseenFailures.wake();
      });
    }
    this.#admitter = new Admitter(this.#worker, this.#fetchers, this.#inbox);
    this.#auditor = new ClaimAuditor(this.#worker);
    this.#lapses = new Lapses(this.#worker, this.#auditor);
    this.#housekeeper = new Housekeeper(this.#worker, (living) => {
      this.#admitter.onPeers(living);
      if (unknownShapes.review(living)) this.#hint("ready");
    });
    this.#onStopped = onStopped;
  }

  /** @internal */
  start(): Promise<void> {
    this.#starting ??= this.#start();
    return this.#starting;
  }

  /** @internal Gives back the jobs that it has claimed and not started. */
  shedPrefetched(): void {
    for (const fetcher of this.#fetchers) fetcher.shed();
  }

  on<Name extends keyof WorkerEvents>(name: Name, listener: (event: WorkerEvents[Name]) => unknown): this {
    this.#worker.events.on(name, listener);
    return this;
  }

  off<Name extends keyof WorkerEvents>(name: Name, listener: (event: WorkerEvents[Name]) => unknown): this {
    this.#worker.events.off(name, listener);
    return this;
  }

  /** Resolves once this worker has nothing running and finds nothing that it could run now. */
  async idle(): Promise<void> {
    const { heldClaims, chores, lease } = this.#worker;
    const quiet = () =>
      lease.holds() &&
      !heldClaims.size &&
      !chores.size &&
      this.#admitter.idle &&
      this.#inbox?.idle !== false &&
      this.#unseenFailures.idle &&
      this.#fetchers.every((fetcher) => fetcher.idle);
    // Until a whole round claims nothing, because a job may enqueue others after the look that found none.
    for (let seen = -1; seen !== this.#worker.claimed && !this.#stopping; ) {
      seen = heldClaims.size ? -1 : this.#worker.claimed;
      this.#look();
      this.#unseenFailures.wake();
      this.#inbox?.wake(true);
      await nextTurn();
      await poll(async () => (quiet() || this.#stopping ? true : null));
    }
  }

  /** Answers at once, from what the worker knows. It asks the database nothing. */
  health(): WorkerHealth {
    return healthOf(this.#worker, this.#stopped ? "stopped" : this.#stopping && "stopping");
  }

  /** Runs until nothing is left that it could run now, or its time is up, and then stops. */
  async drain(options: DrainOptions = {}): Promise<DrainResult> {
    return this.drainWithin(budgetOf(options));
  }

  /** @internal */
  drainWithin(budget: Budget): Promise<DrainResult> {
    return drain(this.#worker, budget, {
      idle: () => this.idle(),
      stopping: () => this.#stopping !== undefined,
      stop: (grace, abortGrace) => this.#stopWithin(grace, abortGrace),
    });
  }

  /**
   * Claims no more, and waits up to `grace` (default 30 s) for running jobs. Those still running are then aborted,
   * and go back to their queues without having used an attempt. One with keys does so only once its handler has
   * returned or the process has ended, which this does not wait for. A second call can shorten the grace.
   */
  async stop(options: { grace?: Duration } = {}): Promise<void> {
    const { grace } = parse(stopOptions, options);
    return this.#stopWithin(grace, Math.min(this.#worker.config.abortGrace, grace));
  }

  #stopWithin(grace: number, abortGrace: number): Promise<void> {
    if (performance.now() + grace < this.#graceEnds) {
      this.#graceEnds = performance.now() + grace;
      this.#abortGrace = abortGrace;
    }
    this.#stopping ??= this.#worker.scope.runInAsyncScope(this.#stop, this);
    return this.#stopping;
  }

  async #start() {
    const { backend, blocks, client, config, lease, logger, pools } = this.#worker;
    try {
      await pools.open(config.isolated);
      await client.schedules.declare(config.schedules);
      await recordVersions(backend, [...config.jobs, ...config.steps]);
      await lease.start();
    } catch (error) {
      await pools.close();
      throw error;
    }
    blocks.start();
    const waking = this.#worker.events.guard(
      () => wakeMisfits(this.#worker),
      "Could not wake the jobs that wait for code",
    );
    await Promise.all([this.#housekeeper.looked(), waking]);
    quarantine.join(this.#worker, () => {
      for (const fetcher of this.#fetchers) fetcher.resume();
    });
    this.#unsubscribe = backend.subscribe?.((hint) => this.#hint(hint));
    this.#auditor.start();
    this.#housekeeper.start();
    // After the caller has had its turn to add listeners.
    setImmediate(() => {
      this.#look();
      this.#unseenFailures.wake();
      this.#inbox?.wake();
    });
    logger.info({ workerId: this.id, queues: config.queues, concurrency: config.concurrency }, "Worker started");
  }

  #hint(hint: Hint) {
    if (hint === "gates") this.#admitter.wake(true);
    else if (hint === "inbox") this.#inbox?.wake();
    else for (const fetcher of this.#fetchers) fetcher.wake();
  }

  #look() {
    this.#admitter.wake(false);
    this.#hint("ready");
  }

  #stored(heldClaims: HeldClaim[]) {
    for (const held of heldClaims) forget(this.#worker, held);
    quarantine.review();
    for (const fetcher of this.#fetchers) fetcher.onStored();
    if (!this.#worker.backend.subscribe) this.#look();
  }

  #renewed() {
    this.#housekeeper.onRenewal();
    // Hints that came during the lapse led to no claim.
    if (this.#lapsed) this.#look();
    this.#lapsed = false;
    void this.#lapses.onRenewal();
  }

  #lapse(blocked: boolean) {
    const { executions, logger } = this.#worker;
    this.#lapsed = true;
    logger.warn({ workerId: this.id, running: executions.size }, "The worker's lease lapsed");
    this.#shed();
    this.#lapses.onLapse(blocked);
  }

  #shed() {
    this.shedPrefetched();
    quarantine.shed(this.#worker);
  }

  async #stop() {
    const { backend, chores, config, events, executions, heldClaims, lease, logger, settler } = this.#worker;
    const started = await this.#starting?.then(
      () => true,
      () => false,
    );
    if (!started) return;
    this.#worker.stopping = true;
    const claimsEnded = Promise.all(this.#fetchers.map((fetcher) => fetcher.stop()));
    this.#shed();
    await poll(async () => (!executions.size || performance.now() >= this.#graceEnds ? true : null));
    for (const execution of executions) execution.abort("stopping", this.#abortGrace);
    await poll(async () => (executions.size ? null : true));
    this.#unsubscribe?.();
    this.#worker.blocks.stop();
    await this.#worker.pools.close();

    let gaveUp = false;
    let parting: Parting | undefined;
    const part = () => (parting ??= new Parting(this.#worker));
    const handOver = async () => {
      await claimsEnded;
      const left = (await poll(async () => (heldClaims.size && !gaveUp ? null : part()))) as Parting;
      await this.#inbox?.stop();
      await this.#unseenFailures.stop();
      await Promise.all([...chores, this.#admitter.stop(), this.#auditor.stop(), this.#housekeeper.stop()]);
      if (gaveUp) return;
      await left.clearOtherLocks();
      // The jobs behind those that just ended should not have to wait for another worker's poll.
      const { admitAt, now } = await backend.peek();
      if (admitAt !== null && admitAt <= now) await admit(backend);
      await this.#housekeeper.storeActivity();
      await lease.stop();
      if (!left.kept.length) await backend.removeWorker(this.id);
      await this.#admitter.signOff();
    };
    // With the database away for this long, other workers are about to recover whatever is left.
    const handedOver = handOver().catch((error) => events.report(error, "Could not sign the worker off"));
    gaveUp = !(await within(Math.max(config.lease, 5000), handedOver));
    if (gaveUp) {
      const left = heldClaims.size
        ? `${heldClaims.size} outcome(s) were not stored`
        : "A failure hook or the database did not answer in time";
      events.report(new Error(left), "The worker stopped before it could finish");
    }
    const upkeep = [this.#admitter, this.#auditor, this.#housekeeper, this.#unseenFailures, this.#lapses];
    for (const part of [settler, lease, this.#worker.notices, this.#inbox, ...upkeep]) void part?.stop();
    await part().start();
    quarantine.leave(this.#worker);
    this.#stopped = true;
    this.#onStopped();
    logger.info({ workerId: this.id }, "Worker stopped");
    events.emit("stopped", {});
  }
}
