import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type BatchItem, defineJob, type JobSpec, PermanentError } from "@strandwork/core";
import { casesOf, drained, hour, labels } from "./rig.js";

const rule = casesOf("same");
type Spec = Partial<JobSpec<string, unknown, string>>;

/** A batch job that notes the payloads of each call. */
function recorded({ runBatch, ...spec }: Spec = {}) {
  const calls: string[][] = [];
  const job = defineJob<string>({
    name: "job",
    batch: { size: 10 },
    backoff: 0,
    ...spec,
    runBatch(items, context) {
      calls.push(items.map((item) => item.payload));
      return runBatch?.(items, context);
    },
  });
  return { calls, jobs: [job] };
}

const itemOf = (items: BatchItem<string>[], label: string) => items.find((item) => item.payload === label);

export const batchCases = [
  rule("a batch takes up to its size, in priority order", async (rig, trial) => {
    await rig.putAll(labels("j", 7), (i) => ({ priority: -i }));
    const { calls, jobs } = recorded({ batch: { size: 3 } });
    await trial.worker({ jobs });
    await drained(trial);
    assert.deepEqual(calls, [["j6", "j5", "j4"], ["j3", "j2", "j1"], ["j0"]]);
  }),

  rule("each item of a batch has its own outcome, and only the failed ones run again", async (rig, trial) => {
    await rig.putAll(["silent", "done", "refused", "hopeless"], { keepCompleted: true });
    const { calls, jobs } = recorded({
      runBatch(items) {
        itemOf(items, "done")?.complete({ receipt: 7 });
        itemOf(items, "hopeless")?.fail(new PermanentError());
        const refused = itemOf(items, "refused");
        if (refused?.attempt === 1) refused.fail(new Error("Not now"));
      },
    });
    await trial.worker({ jobs });
    await drained(trial);
    assert.deepEqual(calls.slice(1), [["refused"]]);
    await rig.shows("silent", { state: "completed", attempts: 1 });
    await rig.shows("done", { state: "completed", result: { receipt: 7 } });
    await rig.shows("hopeless", { state: "failed", attempts: 1 });
    await rig.shows("refused", { state: "completed", attempts: 2 });
    assert.equal((await rig.get("refused")).errors[0]?.message, "Not now");
  }),

  rule("a batch handler that throws fails the items that it said nothing about", async (rig, trial) => {
    await rig.putAll(["done", "refused", "silent"], { maxAttempts: 1 });
    const { jobs } = recorded({
      runBatch(items) {
        itemOf(items, "done")?.complete();
        itemOf(items, "refused")?.fail(new Error("Its own"));
        throw new Error("The batch's");
      },
    });
    await trial.worker({ jobs });
    await drained(trial);
    assert.deepEqual(
      (await rig.client.jobs.list()).map(({ payload, errors }) => `${payload}: ${errors[0]?.message}`),
      ["refused: Its own", "silent: The batch's"],
    );
  }),

  rule("a payload that the schema refuses, or could not check, is retried alone", async (rig, trial) => {
    await rig.putAll(["good", "bad", "unlucky"], {});
    let outages = 1;
    const validate = async (value: unknown) => {
      if (value === "unlucky" && outages-- > 0) throw new Error("The lookup failed");
      return value === "bad" ? { issues: [{ message: "is bad" }] } : { value: value as string };
    };
    const { calls, jobs } = recorded({ schema: { "~standard": { version: 1, vendor: "test", validate } } });
    await trial.worker({ jobs });
    await drained(trial);
    assert.deepEqual(calls, [["good"], ["unlucky"]]);
    await rig.shows("bad", { state: "failed", attempts: 10 });
  }),

  rule("a batch holds one job of a strand, and no more of a key than its limit or throttle", async (rig, trial) => {
    await rig.putAll(labels("s", 3), { strand: "s" });
    await rig.putAll(labels("c", 3), { concurrency: { key: "c", performLimit: 2 } });
    await rig.putAll(labels("t", 3), { concurrency: { key: "t", performThrottle: { limit: 1, per: hour } } });
    await trial.admit();
    const { calls, jobs } = recorded();
    await trial.worker({ jobs });
    await trial.until("only the throttled are left", async () => (await rig.client.jobs.count()) === 2);
    assert.deepEqual(calls[0], ["s0", "c0", "c1", "t0"]);
    assert.deepEqual(calls.slice(1).flat().sort(), ["c2", "s1", "s2"]);
  }),

  rule("a worker runs as many batches at once as batch.concurrency", async (rig, trial) => {
    await rig.putAll(labels("j", 4), {});
    const { calls, jobs } = recorded({
      batch: { size: 2, concurrency: 2 },
      runBatch: (): Promise<unknown> => trial.until("two batches run", () => calls.length > 1),
    });
    await trial.worker({ jobs, concurrency: 1 });
    await drained(trial);
    assert.deepEqual(calls.flat().sort(), labels("j", 4));
  }),

  rule("only one exclusive batch runs across all workers, while producers go on", async (rig, trial) => {
    let inside = 0;
    let most = 0;
    const { calls, jobs } = recorded({
      batch: { size: 5, exclusive: true, concurrency: 3 },
      async runBatch() {
        most = Math.max(most, ++inside);
        if (calls.length === 1) await rig.putAll(labels("late", 20), {});
        await sleep(10);
        inside--;
      },
    });
    await Promise.all([0, 1, 2].map(() => trial.worker({ jobs })));
    await rig.putAll(labels("early", 20), {});
    await drained(trial);
    assert.deepEqual([most, calls.flat()], [1, [...labels("early", 20), ...labels("late", 20)]]);
    await trial.until("the lock is released", async () => !(await rig.client.locks.list()).length);
    assert.deepEqual(trial.errors, []);
  }),

  rule("a stop keeps what a batch has reported, and gives the rest back with no attempt used", async (rig, trial) => {
    await rig.putAll(["done", "hopeless", "interrupted", "silent"], {});
    const { calls, jobs } = recorded({
      async runBatch(items, { signal }) {
        itemOf(items, "done")?.complete();
        itemOf(items, "hopeless")?.fail(new PermanentError());
        await once(signal, "abort");
        itemOf(items, "interrupted")?.fail(signal.reason);
      },
    });
    const worker = await trial.worker({ jobs });
    await trial.until("the batch runs", () => calls.length);
    await worker.stop({ grace: 50 });
    assert.deepEqual(
      (await rig.client.jobs.list()).map(({ payload, state, attempts }) => `${payload} ${state} ${attempts}`),
      ["hopeless failed 1", "interrupted ready 0", "silent ready 0"],
    );
  }),

  rule("a batch that times out fails the attempt of each item that is not done", async (rig, trial) => {
    await rig.putAll(["done", "slow"], { timeout: 20, maxAttempts: 1 });
    const { jobs } = recorded({
      runBatch(items, { signal }) {
        itemOf(items, "done")?.complete();
        return once(signal, "abort");
      },
    });
    await trial.worker({ jobs });
    await drained(trial);
    assert.equal(await rig.client.jobs.count(), 1);
    assert.match((await rig.get("slow")).errors[0]?.message ?? "", /timeout/);
  }),

  rule("a batch is aborted once every job in it is cancelled, and not before", async (rig, trial) => {
    await rig.putAll(["A", "B", "bad"], {});
    let signal: AbortSignal | undefined;
    let audits = 0;
    const validate = (value: unknown) =>
      value === "bad" ? { issues: [{ message: "is bad" }] } : { value: `${value}` };
    const { jobs } = recorded({
      schema: { "~standard": { version: 1, vendor: "test", validate } },
      runBatch(_, context) {
        signal = context.signal;
        return once(signal, "abort");
      },
    });
    const client = trial.connect({}, (backend) => ({
      ...backend,
      claimsOf: (owner) => backend.claimsOf(owner).finally(() => audits++),
    }));
    await trial.worker({ jobs }, client);
    await trial.until("the batch runs", () => signal);
    await rig.client.jobs.cancel(rig.only("A"));
    audits = 0;
    await trial.until("the worker has seen the cancel", () => audits > 2);
    assert.equal(signal?.aborted, false);
    await rig.client.jobs.cancel(rig.only("B"));
    await drained(trial);
    assert.equal(await rig.client.jobs.count({ state: "cancelled" }), 2);
  }),

  rule("a job that is near the end of its crash budget gets a batch to itself", async (rig, trial) => {
    await rig.put("suspect", { maxCrashes: 2 });
    await rig.runs("suspect");
    await rig.end("suspect", "crash");
    await rig.putAll(["A", "B"], {});
    const { calls, jobs } = recorded();
    await trial.worker({ jobs });
    await drained(trial);
    assert.deepEqual(calls, [["suspect"], ["A", "B"]]);
  }),
];
