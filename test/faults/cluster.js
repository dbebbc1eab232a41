import { createClient, defineJob } from "@strandwork/core";
import { backendFor } from "../../examples/backend.js";
import { createEffects, fileOf } from "./effects.js";
import { openJournal } from "./journal.js";
import { startProxy } from "./proxy.js";
import { until } from "./time.js";
import { WorkerProcess } from "./worker-process.js";

/** Worker processes and a producer, each behind a proxy of its own, and an observer whose connections no fault touches. */
export class Cluster {
  /** `{ queue, proxy, worker }`. Only that place's worker serves its `queue`. */
  places = [];
  #closers = [];
  #proxies = [];

  /** `moves`: the server's address can change, so the observer needs a proxy too. */
  constructor({ url, moves, folder, lease, patience }) {
    Object.assign(this, { url, moves, folder, lease, patience });
    this.record = openJournal(folder, "suite");
  }

  async start(size) {
    this.observerUrl = this.moves ? (await this.#proxy()).url : this.url;
    this.observer = this.#connect(this.observerUrl);
    await this.observer.migrate();
    await createEffects(this.url);
    this.producerProxy = await this.#proxy();
    this.producer = this.#connect(this.producerProxy?.url ?? this.url);
    // A backend waits on a silent connection for as long as its shortest lease, or else 30 s, in which there is no load.
    await this.producer
      .startWorker({ jobs: [defineJob({ name: "none", run() {} })], lease: this.lease })
      .then((worker) => worker.stop());
    for (let i = 0; i < size; i++) this.places.push({ queue: `place-${i}`, proxy: await this.#proxy() });
    await Promise.all(this.places.map((place) => this.fill(place)));
  }

  async fill(place) {
    const options = { lease: this.lease, concurrency: 20, pollInterval: 100, queues: ["default", place.queue] };
    const worker = new WorkerProcess(place.proxy?.url ?? this.url, this.folder, options);
    place.worker = worker;
    if (!(await worker.ready)) throw new Error(`A worker did not start:\n${worker.stderr}`);
    void worker.exited.then((status) => {
      if (!worker.doomed) this.record({ type: "died", status, stderr: worker.stderr });
    });
  }

  moveTo(url) {
    for (const proxy of this.#proxies) proxy.moveTo(url);
  }

  until(condition) {
    return until(condition, this.patience);
  }

  /** Waits for as long as `count` keeps falling, and says whether it came to 0. */
  async untilNone(count) {
    for (let left = Infinity; left > 0; ) {
      const before = left;
      const fell = await this.until(async () => {
        left = Math.min(left, await count());
        return left < before;
      });
      if (!fell) return false;
    }
    return true;
  }

  /** Counts no further than `max`. */
  unfinished(max, state = ["scheduled", "blocked", "ready", "running", "held"]) {
    return this.observer.jobs.count({ state }, { max });
  }

  async close() {
    await Promise.all(this.places.map((place) => place.worker?.kill()));
    for (const close of this.#closers.reverse()) await close();
  }

  #connect(url) {
    const client = createClient({ backend: backendFor(url) });
    this.#closers.unshift(() => client.close());
    return client;
  }

  async #proxy() {
    if (fileOf(this.url)) return undefined;
    const proxy = await startProxy(this.url);
    this.#proxies.push(proxy);
    this.#closers.push(proxy.close);
    return proxy;
  }
}
