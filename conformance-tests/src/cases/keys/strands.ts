import assert from "node:assert/strict";
import { casesOf, hour, labels, other, type Rig, waysBack } from "./rig.js";

const rule = casesOf("keys");
const strand = "s";

const departures: Record<string, (rig: Rig) => Promise<unknown>> = {
  "fails for good": (rig) => rig.runs("A").then(() => rig.end("A", "fail")),
  "is lost on its last try": (rig) => rig.runs("A").then(() => rig.end("A", "crash")),
  "is cancelled": (rig) => rig.client.jobs.cancel(rig.only("A")),
  "is destroyed": (rig) => rig.client.jobs.destroy(rig.only("A")),
};

export const strandCases = [
  rule("a strand runs one job at a time across names and queues, beside other strands", async (rig) => {
    await rig.put("A", { strand });
    await rig.put("B", { strand, queue: "other" });
    await rig.put("C", { strand }, other);
    await rig.put("X", { strand: "t" });
    await rig.runs("A", "X");
    await rig.runs();
    await rig.shows("B", { state: "blocked", attempts: 0 });
    await rig.complete("A");
    await rig.runsInTurn("B", "C");
  }),

  rule("priority and runAt never reorder a strand, nor does one bulk call", async (rig) => {
    const all = labels("j", 12);
    await rig.putAll(all, (i) => ({ strand, priority: -i, runAt: new Date(1e9 - i * 1000) }));
    await rig.runsInTurn(...all);
  }),

  rule("a strand's head that goes back to wait runs again before the rest", async (rig) => {
    await rig.putAll(["A", "B", "C"], { strand });
    for (const how of waysBack) {
      await rig.runs("A");
      await rig.end("A", how);
    }
    await rig.runsInTurn("A", "B", "C");
  }),

  rule(
    "a strand's head blocks the rest while it is future-dated or backing off",
    async (rig, trial) => {
      await rig.put("A", { strand, delay: hour });
      await rig.put("B", { strand });
      await rig.runs();
      await trial.advance(hour);
      await rig.runs("A");
      await rig.end("A", "retry", hour);
      await rig.runs();
      await trial.advance(hour);
      await rig.runsInTurn("A", "B");
    },
    "advance",
  ),

  rule("a held job blocks its strand, whether it was held at the head or before it got there", async (rig, trial) => {
    await rig.putAll(["A", "B", "C"], { strand });
    await trial.admit();
    await rig.client.jobs.hold(rig.only("A", "B"));
    await rig.runs();
    await rig.client.jobs.unhold(rig.only("A"));
    await rig.runsInTurn("A");
    await rig.client.jobs.unhold(rig.only("B"));
    await rig.runsInTurn("B", "C");
  }),

  ...Object.entries(departures).map(([what, depart]) =>
    rule(`the next job starts when a strand's head ${what}`, async (rig, trial) => {
      await rig.putAll(["A", "B", "C"], { strand, maxCrashes: 1 });
      await trial.admit();
      await depart(rig);
      await rig.runsInTurn("B", "C");
    }),
  ),

  rule(
    "a job that expires leaves its strand, from the head or from behind it",
    async (rig, trial) => {
      const expiresAt = await rig.fromNow(hour);
      await rig.putAll(["A", "B"], { strand, expiresAt });
      await rig.put("C", { strand });
      await trial.admit();
      await trial.advance(hour);
      await rig.runsInTurn("C");
      for (const label of ["A", "B"]) await rig.shows(label, { state: "failed", attempts: 0 });
    },
    "advance",
  ),

  rule("a job retried by hand goes to the end of its strand", async (rig) => {
    await rig.putAll(["A", "B", "C"], { strand });
    await rig.runs("A");
    await rig.end("A", "fail");
    assert.equal(await rig.client.jobs.retry(rig.only("A")), 1);
    await rig.put("D", { strand });
    await rig.runsInTurn("B", "C", "A", "D");
  }),

  rule("a lost claim frees no key", async (rig, trial) => {
    await rig.putAll(["A", "B"], { strand });
    await rig.putAll(["X", "Y"], { concurrency: { performLimit: 1 } });
    await rig.runs("A", "X");
    const stale = [rig.claimOf("A"), rig.claimOf("X")];
    assert.equal(await trial.recover(), 2);
    await rig.runs("A", "X");
    assert.deepEqual(await trial.complete(stale), [false, false]);
    assert.deepEqual(await trial.backend.unlock(stale), [false, false]);
    await rig.runs();
  }),

  rule("a free job is claimed past a thousand that wait for their keys", async (rig) => {
    await rig.putAll(labels("s", 1001), { strand });
    await rig.putAll(labels("c", 1001), { concurrency: { performLimit: 1 } });
    await rig.runs("s0", "c0");
    await rig.put("free", { priority: 9 });
    assert.deepEqual(await rig.claim({ limit: 1 }), ["free"]);
  }),

  rule("more strands than one pass of admission takes all get their head", async (rig) => {
    const heads = labels("h", 1100);
    await rig.putAll([...heads, "second"], (i) => ({ strand: `s${i % heads.length}` }));
    assert.deepEqual(await rig.claim({ limit: 2000 }), heads);
  }),

  rule("keys that differ only in case, accent, trailing space or emoji are distinct at every gate", async (rig) => {
    const keys = ["e", "E", "é", "e\u0301", "e ", "e😀", "e😁", "e%", "e'\"\\", "1", "01", "x".repeat(255)];
    const options = (i: number) => {
      const key = keys[i] as string;
      return { strand: key, singleton: key, concurrency: { key, performLimit: 1, totalLimit: 1 } };
    };
    for (const [i, key] of keys.entries()) assert.equal(await rig.put(key, options(i)), "inserted");
    assert.deepEqual(new Set(await rig.putAll(keys, options)), new Set(["updated"]));
    await rig.client.limits.set("e", 0);
    await rig.runs(...keys.slice(1));
    for (const key of keys) assert.equal(await rig.client.jobs.count({ key }), 1);
  }),
];
