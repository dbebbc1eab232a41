import { isolatedJobs } from "./isolated-jobs.js";
import { defineJobs } from "./jobs.js";
import { now, sleep } from "./time.js";

const { jobs, squares } = defineJobs();
const roundLength = 100;
const largestRound = 1000;
/** A workflow goes to the back of the queue at each of its waits, so a longer queue would keep it for minutes. */
const secondsUnfinished = 4;

/** Enqueues, and records each job with what its producer was told: "acknowledged", "unknown" or "refused". */
export class Load {
  acknowledged = 0;
  #serial = 0;
  /** Jobs with an idempotency key that are yet to be enqueued again, as a webhook that is delivered twice. */
  #repeats = [];
  /** The orders that are yet to be cancelled, and when. */
  #cancels = [];

  constructor(cluster, random) {
    this.cluster = cluster;
    this.random = random;
  }

  /** Keeps to `rate` jobs a second, or to what the workers can take, until `signal` is aborted. */
  async run(rate, signal) {
    const fewer = async (most, state) => (await this.cluster.unfinished(most, state)) < most;
    // A machine that is short of time keeps up with plain jobs long after it has fallen behind on keys.
    const hasRoom = async () =>
      signal.aborted || ((await fewer(rate, "blocked")) && (await fewer(secondsUnfinished * rate)));
    for (let round = 0, last = now(); !signal.aborted; round++) {
      await sleep(Math.max(0, last + roundLength - now()));
      await this.cluster.until(hasRoom);
      const size = Math.min(largestRound, Math.ceil((rate * (now() - last)) / 1000));
      last = now();
      const items = Array.from({ length: size }, () => this.#draw());
      await Promise.all([this.#round(items, round % 2 === 0), this.#cancelDue()]);
    }
  }

  /** Enqueues an order that will fail and be undone. */
  async doom() {
    const item = { job: jobs.order, payload: { n: ++this.#serial, doomed: true }, options: {} };
    await this.#tell([item], async () => [await this.cluster.observer.enqueue(item.job, item.payload)]);
  }

  /** Says whether an urgent job on a strand of its own, which must pass admission, is enqueued and runs in `queue`. */
  async probe(queue) {
    const { observer } = this.cluster;
    let id;
    return this.cluster.until(async () => {
      if (!id) {
        const n = ++this.#serial;
        const options = { queue, priority: -1, strand: `probe-${n}`, keepCompleted: true };
        const item = { job: jobs.plain, payload: { n }, options };
        [id] = await this.#tell([item], async () => [await observer.enqueue(item.job, item.payload, options)]);
      }
      return id && (await observer.jobs.count({ ids: [id], state: ["completed", "failed"] })) > 0;
    });
  }

  #draw() {
    const { below, chance } = this.random;
    const payload = { n: ++this.#serial, fails: chance(0.01) ? 1 : undefined };
    const options = { keepCompleted: chance(0.2) };
    const keyed = (keys) => ({
      job: jobs.keyed,
      payload: { ...payload, ms: chance(0.005) ? 300 : below(8) },
      options: { ...options, ...keys },
    });
    const lot = below(1000);
    if (lot < 60) return keyed({ strand: `strand-${below(40)}` });
    const limit = (key = below(12)) => ({ key: `limit-${key}`, performLimit: 1 + (key % 3) });
    const fairness = (tenant = below(30)) => ({ key: `tenant-${tenant}`, weight: 1 + (tenant % 2) });
    if (lot < 100) return keyed({ concurrency: limit() });
    if (lot < 110) return keyed({ singleton: `singleton-${below(4)}` });
    if (lot < 150) return { job: jobs.payment, payload, options };
    if (lot < 155) return { job: squares, payload: { n: payload.n, width: 1 + below(6) }, options: {} };
    if (lot < 157) return { job: jobs.plain, payload: { ...payload, fails: 2 }, options: { maxAttempts: 2 } };
    if (lot < 177) return { job: jobs.plain, payload: { ...payload, ms: 50 + below(300) }, options };
    if (lot < 237) return keyed({ fairness: fairness(), strand: chance(0.1) ? `strand-${below(40)}` : undefined });
    if (lot < 267) {
      const concurrency = [limit(), { key: `api-${below(2)}`, performLimit: 4 }];
      return keyed({ concurrency, fairness: chance(0.5) ? fairness() : undefined });
    }
    if (lot < 287) {
      const item = keyed({ idempotency: { key: `once-${payload.n}` } });
      this.#repeats.push(item);
      return item;
    }
    if (lot < 307 && this.#repeats.length) return this.#repeats.splice(below(this.#repeats.length), 1)[0];
    if (lot < 327) return { job: jobs.plain, payload, options: {}, byInbox: true };
    if (lot >= 975 && lot < 990) {
      const keys = chance(0.7) ? {} : { fairness: fairness(), concurrency: { key: "orders", performLimit: 20 } };
      const cancelAfter = chance(0.3) ? below(200) : undefined;
      return {
        job: jobs.order,
        payload: { n: payload.n, doomed: chance(0.1), cancelAfter },
        options: { ...options, ...keys },
      };
    }
    if (lot >= 990) {
      const keys = chance(0.5) ? { strand: `strand-${below(40)}` } : { concurrency: limit() };
      const mishap = chance(0.02) ? this.random.pick(["exit", "hang"]) : undefined;
      const job = isolatedJobs[chance(0.8) ? 0 : 1];
      const timeout = mishap === "hang" ? 500 : undefined;
      return { job, payload: { ...payload, ms: below(5), mishap }, options: { ...options, ...keys, timeout } };
    }
    // MySQL cannot end an application's transaction, so a worker that froze in one would keep its job.
    if (lot < 332 && !this.cluster.url.startsWith("mysql")) return { job: jobs.transfer, payload, options };
    return { job: jobs.plain, payload, options: chance(0.02) ? { ...options, delay: below(500) } : options };
  }

  async #round(items, inBulk) {
    const { producer } = this.cluster;
    const goesInBulk = ({ job, byInbox }) => inBulk && job !== squares && !byInbox;
    const bulk = items.filter(goesInBulk);
    const single = ({ job, payload, options, byInbox }) => {
      if (byInbox) return producer.backend.inbox.add([{ name: job.name, payload: JSON.stringify(payload) }]);
      return job === squares ? producer.pipelines.start(job, payload) : producer.enqueue(job, payload, options);
    };
    await Promise.all([
      this.#tell(bulk, () => producer.enqueueMany(bulk)),
      ...items.filter((item) => !goesInBulk(item)).map((item) => this.#tell([item], async () => [await single(item)])),
    ]);
  }

  async #cancelDue() {
    const ids = this.#cancels.filter(({ at }) => at <= now()).map(({ id }) => id);
    if (!ids.length) return;
    this.#cancels = this.#cancels.filter(({ id }) => !ids.includes(id));
    for (const id of ids) this.cluster.record({ type: "cancelled", id });
    // Whether or not a fault lets it through, each order must complete or be undone.
    await Promise.allSettled([this.cluster.producer.jobs.cancel({ ids })]);
  }

  async #tell(items, enqueue) {
    const sent = now();
    let results = [];
    let answer = "acknowledged";
    try {
      results = await enqueue();
    } catch (error) {
      if (error.code !== "unknown_outcome" && !error.retryable) throw error;
      answer = error.retryable ? "refused" : "unknown";
    }
    for (const [i, { job, payload, options }] of items.entries()) {
      const { id, outcome = "inserted" } = results[i] ?? {};
      const { strand, singleton, concurrency = [], keepCompleted, idempotency } = options;
      const [first, second] = [concurrency].flat();
      const limits = {
        limitKey: first?.key,
        limit: first?.performLimit,
        secondKey: second?.key,
        secondLimit: second?.performLimit,
      };
      const { n, width, cancelAfter } = payload;
      const facts = { name: job.name, n, width, keepCompleted, strand, singleton, ...limits };
      // The job of an idempotency key may have run before this enqueue.
      this.cluster.record({ type: "enqueued", sent: idempotency ? 0 : sent, answer, id, ...facts });
      if (id && outcome === "inserted") this.acknowledged++;
      if (id && cancelAfter !== undefined) this.#cancels.push({ id, at: sent + cancelAfter });
    }
    return results.map((result) => result?.id);
  }
}
