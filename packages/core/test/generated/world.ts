// One trial of a generated handler: its store, its workers, what interrupts it, and what must hold.
import { createClient } from "@strandwork/core";
import { memory } from "@strandwork/core/testing";
import { Ledger } from "./ledger.js";
import { interpreter } from "./programs.js";

const hour = 3_600_000;
const lifetime = 1000 * hour;
const patience = 20_000;
const logger = { debug() {}, info() {}, warn() {}, error() {} };
const unfinished = ["scheduled", "blocked", "ready", "running"];

export class World extends Ledger {
  serial = 0;
  #points = 0;
  #now = Date.UTC(2030, 0);
  #store = memory({ now: () => this.#now });
  #client = createClient({ backend: this.#store, logger });
  #life;
  #root;
  #interruptions;
  /** A handler has met an error outside its steps. */
  #threw = false;
  /** A handler has reacted to an error that its replay will not meet, so its job may wait for code that fits. */
  #strayed = false;

  /** Each interruption comes a number of points after the one before it. */
  constructor(interruptions) {
    super();
    this.#interruptions = [...interruptions];
  }

  /** Gives a promise that never settles if the worker is dead. `ctx` is given outside a step's work. */
  point(life, { throws, ctx, guarded } = {}) {
    const { kind, after } = this.#interruptions[0] ?? {};
    const fits = { error: throws, snooze: ctx, crash: life }[kind] ?? (kind === "cancel" || kind === "expiry");
    if (!life?.dead && this.#points++ >= after && fits) {
      this.#interruptions.shift();
      this.#points = 0;
      this.log.push(kind);
      if (kind === "crash") life.kill();
      if (kind === "cancel") void this.#client.jobs.cancel({ ids: [this.#root] });
      if (kind === "expiry") this.#now += lifetime;
      try {
        if (kind === "snooze") ctx.snooze(0);
        if (kind === "error") throw new Error("In passing");
      } catch (error) {
        // In a job that unwinds, a snooze is an error too.
        if (ctx && error.code !== "snoozed") [this.#threw, this.#strayed] = [true, this.#strayed || guarded];
        throw error;
      }
    }
    if (life?.dead) return new Promise(() => {});
  }

  /** A worker that dies is left with an empty store, so nothing that it does from then on counts. */
  async #startWorker() {
    const life = { dead: false, store: this.#store };
    life.died = new Promise((resolve) => {
      life.kill = () => resolve(Object.assign(life, { dead: true, store: memory() }));
    });
    const write = async (writes) => {
      const stored = await life.store.steps.write(writes);
      for (const [i, one] of stored.entries()) if (one) this.noteStored(writes[i].id, one.record.details);
      return stored;
    };
    const steps = new Proxy({}, { get: (_, name) => (name === "write" ? write : life.store.steps[name]) });
    const backend = new Proxy({}, { get: (_, name) => (name === "steps" ? steps : life.store[name]) });
    const client = createClient({ backend, logger });
    life.worker = await client.startWorker({ jobs: [interpreter(this, life)], abortGrace: 50, pollInterval: 5 });
    life.worker.on("error", ({ error }) => life.dead || this.faults.push(error));
    life.worker.on("misfit", ({ job, step }) => {
      if (!life.dead && !this.#threw) this.faults.push(`Job ${job.id} left its stored path at ${step}`);
    });
    return life;
  }

  async #drain() {
    for (;;) {
      this.#life ??= await this.#startWorker();
      const life = this.#life;
      const hung = setTimeout(() => life.kill(this.faults.push("A run never ended")), patience);
      await Promise.race([life.worker.idle(), life.died]).finally(() => clearTimeout(hung));
      if (this.faults.length) throw new Error("The trial was given up");
      if (!life.dead) return;
      void life.worker.stop({ grace: 0 });
      this.#life = undefined;
      const held = await this.#store.claimsOf(life.worker.id);
      await this.#store.settle(held.map(({ id, token }) => ({ id, token, kind: "crash" })));
    }
  }

  /** Lets hours pass until every job has ended, or does not fit. Gives the latter. */
  async #runOut() {
    for (let hours = 0, hoursStuck = 0; hours < 500; hours++) {
      await this.#drain();
      const left = await this.#client.jobs.list({ state: unfinished }, { limit: 1000 });
      const misfits = left.filter(({ suspendedOn }) => suspendedOn === "misfit");
      if (left.every(({ suspendedOn }) => suspendedOn === "misfit" || (misfits.length && suspendedOn === "child"))) {
        if (!left.length || ++hoursStuck > 5) return misfits.map(({ id }) => id);
      } else hoursStuck = 0;
      this.point();
      await this.#client.events.emit(`hour ${hours}`, hours, { keep: "1000d" });
      this.#now += hour;
    }
    throw new Error("A job was left asleep");
  }

  async #end() {
    const { jobs } = this.#client;
    for (let ids = await this.#runOut(); ids.length; ids = await this.#runOut()) {
      if (!this.#strayed) throw new Error(`Job ${ids} has left its stored path for good`);
      if (await jobs.cancel({ ids })) continue;
      for (const id of ids) this.excuse(id);
      await jobs.cancel({ ids }, { force: true });
    }
    this.checkEnds(await jobs.list({}, { limit: 1000 }));
  }

  async run(body, retries) {
    const { jobs } = this.#client;
    const options = { expiresAt: new Date(this.#now + lifetime) };
    this.#root = (await this.#client.enqueue(interpreter(this), { body, parent: null }, options)).id;
    try {
      await this.#end();
      for (const fresh of retries) {
        this.log.push(fresh ? "fresh retry" : "retry");
        if (await jobs.retry({ ids: [this.#root] }, { fresh })) await this.#end();
      }
    } catch (error) {
      this.faults.push(error);
    } finally {
      await this.#life?.worker.stop({ grace: 0 });
    }
    if (this.faults.length) throw new Error([...this.faults, "It went:", ...this.log].join("\n"));
  }
}
