import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { now, perSecond, sum } from "./numbers.js";
import { WorkerProcess } from "./worker-process.js";

const noise = randomBytes(2 ** 20).toString("base64");

/** What a workload works with. A job is `{ id, key?, text? }`, and ids count from 0. */
export class Bench {
  /** Jobs enqueued so far. */
  total = 0;
  /** How many of them the workload means to leave unrun. */
  leaves = 0;
  /** Rows in the store that are not among them. */
  bystanders = 0;
  capped = false;
  workers = [];

  constructor(context, store, queue) {
    Object.assign(this, { context, store, queue });
  }

  size(count) {
    return Math.max(1, Math.round(count * this.context.scale));
  }

  job(key, bytes) {
    const id = this.total++;
    const from = (id * 997) % 2 ** 20;
    return bytes ? { id, key, text: noise.slice(from, from + bytes) } : { id, key };
  }

  /** Enqueues jobs in batches of 1,000, and gives the rate. */
  async load(count, { keyOf, bytes, analyze = true } = {}) {
    const start = now();
    for (let done = 0; done < count; done += 1000) {
      const jobs = Array.from({ length: Math.min(1000, count - done) }, (_, i) => this.job(keyOf?.(done + i), bytes));
      await (this.queue.enqueueBulk ?? this.queue.preload)(jobs);
    }
    const rate = perSecond(count, now() - start);
    if (analyze) await this.store.analyze();
    return rate;
  }

  /** Resolves once a new process is connected. It takes no job until it is told to `work`. */
  async spawn(options = {}, execArgv = []) {
    const worker = new WorkerProcess(execArgv);
    this.workers.push(worker);
    await worker.ask("open", { ...this.context, ...options });
    return worker;
  }

  work(workers = this.workers, expect = this.total - this.leaves) {
    for (const worker of workers) worker.tell("work", { expect });
    return now();
  }

  counted(field) {
    return sum(this.workers.map(({ progress }) => progress[field]));
  }

  /** Starts the one worker, and gives the moment of its first job. A queue's time to start up is no part of its rate. */
  async firstStart() {
    const start = this.work();
    await this.until(() => this.counted("started") > 0 || now() - start > 60_000);
    assert.ok(this.counted("started") > 0, "No job started within a minute");
    return this.workers[0].progress.firstAt;
  }

  /** Gives completions a second until the store shows them all, or until the cap. `holding` jobs never end. */
  async drain(since, holding = 0) {
    const start = since ?? (await this.firstStart());
    const wanted = this.total - this.leaves;
    const inTime = () => now() - start < this.context.cap;
    // No counting queries while jobs are being started.
    await this.until(() => this.counted("started") >= wanted + holding || !inTime());
    for (;;) {
      // A count reflects the moment at which its query began.
      const at = now();
      const left = (await this.queue.unfinished()) - this.leaves;
      this.capped = left > 0;
      // A queue that has yet to complete a job has no rate to compare with.
      assert.ok(left < wanted || now() - start < 60_000, "No job was completed within a minute");
      if (left <= 0 || (left < wanted && !inTime())) return perSecond(wanted - left, at - start);
      await sleep(5);
    }
  }

  /** For Strandwork alone, by its `completed` events: counting a large table would be most of what was measured. */
  async storedRate(workers, { start, count = this.total - this.counted("stored"), seconds } = {}) {
    const startedAt = () => start ?? Math.min(...workers.map(({ progress }) => progress.firstAt ?? Infinity));
    const before = this.counted("stored");
    await this.until(() => this.counted("stored") - before >= count || now() - startedAt() > seconds * 1000);
    const end = Math.max(...workers.map(({ progress }) => progress.storedAt));
    return perSecond(this.counted("stored") - before, end - startedAt());
  }

  /** Starts the workers, takes their `storedRate`, and stops them. */
  async drainByEvents(limits) {
    const start = this.work();
    const rate = await this.storedRate(this.workers, { ...limits, start });
    await Promise.all(this.workers.map((worker) => worker.ask("pause")));
    return rate;
  }

  async until(isDone) {
    while (!isDone()) await this.pause(2);
  }

  async pause(ms) {
    if (this.workers.some((worker) => worker.exited)) throw new Error("A worker process exited");
    await sleep(ms);
  }

  /** Stops the workers, and says what went wrong. A capped run is checked for the jobs that it reached. */
  async verify() {
    const reports = await Promise.all(this.workers.map((worker) => worker.ask("finish")));
    let ran = 0;
    let repeated = 0;
    for (let id = 0; id < this.total; id++) {
      const runs = sum(reports.map((report) => report.runs[id] ?? 0));
      if (runs > 0) ran++;
      if (runs > 1) repeated++;
    }
    const countStored = async () => this.total + this.bystanders - (await this.queue.unfinished());
    let stored = await countStored();
    // Some queues' last writes are still in flight when their stop resolves.
    if (stored !== ran) stored = await sleep(1000).then(countStored);
    const counts = {
      "ran more than once": repeated,
      "never ran": this.capped ? 0 : Math.max(0, this.total - this.leaves - ran),
      "out of order": sum(reports.map((report) => report.outOfOrder)),
      "overlapped another of their key": sum(reports.map((report) => report.overlaps)),
      "more or fewer completions stored than jobs run": Math.abs(ran - stored),
      "workers did not stop": reports.filter((report) => !report.stopped).length,
      "errors reported by the queue": sum(reports.map((report) => report.errors)),
    };
    return Object.entries(counts).flatMap(([what, count]) => (count ? [`${count} ${what}`] : []));
  }

  async close() {
    await Promise.all(this.workers.map((worker) => worker.kill()));
    await this.queue.close();
  }
}
