import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { ConflictError, type JobOptions } from "@strandwork/core";
import { admit } from "@strandwork/core/internal";
import type { OpenTransaction } from "@strandwork/core/testing";
import { tagged } from "../../case.js";
import type { Trial } from "../../trial.js";
import { enqueueLimitsOf } from "./enqueue-limits.js";
import { assertNoKeyRows, casesOf, drained, hour, job, labels } from "./rig.js";
import { modes } from "./singletons.js";

const rule = casesOf("keys", "begin");
const overlapping = casesOf("keys", "begin", "manyWriters");
const unstalled = casesOf("transactions", "begin", "manyWriters");

const levelsOf = (trial: Trial) => trial.subject.isolationLevels ?? [undefined];

/** These levels read what is committed, so they have no snapshot that could be too old. */
const hasSnapshot = (level: string | undefined) => !/^read (un)?committed$/i.test(level ?? "");

/**
 * Runs `work` in `open`, and commits. Where there is no deadlock, a `ConflictError` is allowed only at a level that has
 * a snapshot, and only once: run again in a new transaction, as an application would, `work` must succeed.
 */
async function committed<T>(
  trial: Trial,
  level: string | undefined,
  open: OpenTransaction,
  work: (tx: object) => Promise<T>,
): Promise<T> {
  const attempt = async ({ tx, commit }: OpenTransaction) => {
    const result = await work(tx);
    await commit();
    return result;
  };
  try {
    return await attempt(open);
  } catch (error) {
    await open.rollback();
    if (!(error instanceof ConflictError)) throw error;
    assert.ok(hasSnapshot(level), `A ConflictError at ${level}, with no deadlock: ${error.message}`);
    return attempt(await trial.begin(level));
  }
}

export const transactionCases = [
  tagged(
    "driver",
    unstalled(
      "enqueues that share a write with one whose key is held do not wait, and those of that key keep their order",
      async (rig, trial) => {
        const put = (label: string, singleton: string) => rig.put(label, { singleton, onConflict: "overwrite" });
        const { tx, commit } = await trial.begin();
        await rig.put("first", { singleton: "held", tx });
        const held = [put("second", "held")];
        const free = [put("A", "a"), put("B", "b"), put("A again", "a")];
        await new Promise(setImmediate);
        held.push(put("third", "held"));
        assert.deepEqual(await Promise.all(free), ["inserted", "inserted", "updated"]);
        held.push(put("last", "held"));
        assert.equal(await put("C", "c"), "inserted");
        await commit();
        assert.deepEqual(await Promise.all(held), ["updated", "updated", "updated"]);
        const stored = await rig.client.jobs.list();
        assert.deepEqual(stored.map((one) => one.payload).sort(), ["A again", "B", "C", "last"]);
      },
    ),
  ),
  rule(
    "a job with every key takes effect if and only if its transaction commits, at each level",
    async (rig, trial) => {
      for (const level of levelsOf(trial)) {
        const key = `k ${level}`;
        const options = {
          strand: key,
          singleton: key,
          onConflict: "overwrite" as const,
          concurrency: { key, performLimit: 1, totalLimit: 2, enqueueThrottle: { limit: 2, per: hour } },
        };
        for (const end of ["rollback", "commit"] as const) {
          const { tx, ...open } = await trial.begin(level);
          assert.equal(await rig.put("A", { ...options, tx }), "inserted");
          assert.equal(await rig.put("B", { ...options, tx }), "updated");
          const outcomes = await rig.putAll(["C", "D"], { strand: key, concurrency: options.concurrency }, tx);
          assert.deepEqual(outcomes, ["inserted", "totalLimit"]);
          await open[end]();
        }
        const open = await trial.begin(level);
        assert.equal(await rig.put("undone", { ...options, delay: hour, tx: open.tx }), "updated");
        await open.rollback();
        await rig.runsInTurn("B", "C");
      }
    },
  ),

  tagged(
    "driver",
    overlapping(
      "two open transactions enqueue one singleton: one job exists, however the first ends",
      async (rig, trial) => {
        for (const level of levelsOf(trial)) {
          for (const [i, end] of (["rollback", "commit", "commit", "rollback"] as const).entries()) {
            const options = { singleton: `${level} ${i}`, onConflict: modes[i] };
            const first = await trial.begin(level);
            await rig.put("first", { ...options, tx: first.tx });
            const second = committed(trial, level, await trial.begin(level), (tx) =>
              rig.put("second", { ...options, tx }),
            );
            const [outcome] = await Promise.all([second, trial.untilBlocked(second).then(first[end])]);
            assert.equal(outcome === "inserted", end === "rollback");
            assert.equal(await rig.client.jobs.count({ key: options.singleton }), 1);
          }
        }
      },
    ),
  ),

  overlapping("the enqueue limits count a job whose transaction is still open", async (rig, trial) => {
    for (const level of levelsOf(trial)) {
      for (const [name, limits] of Object.entries(enqueueLimitsOf(1))) {
        const concurrency = { key: `${level} ${name}`, ...limits };
        const first = await trial.begin(level);
        await rig.put("first", { concurrency, tx: first.tx });
        const second = committed(trial, level, await trial.begin(level), (tx) =>
          rig.put("second", { concurrency, tx }),
        );
        assert.equal((await Promise.all([second, trial.untilBlocked(second).then(first.commit)]))[0], name);
      }
    }
  }),

  overlapping(
    "an old snapshot gives the right outcome or a ConflictError, never a wrong outcome",
    async (rig, trial) => {
      for (const level of levelsOf(trial)) {
        const key = (name: string) => `${level} ${name}`;
        const limited = { concurrency: { key: key("limited"), totalLimit: 1 }, delay: hour };
        const arrived = { singleton: key("arrived"), delay: hour };
        const unlimited = { concurrency: { key: key("unlimited") }, delay: hour };
        const left = (singleton: string) => ({ singleton, onConflict: "patient" as const, delay: hour });
        // The outcome, the enqueue's options, and what happens between the snapshot and the enqueue.
        const scenes: [string, JobOptions, () => Promise<unknown>][] = [
          ["updated", arrived, () => rig.put("x", arrived)],
          ["totalLimit", limited, () => rig.put("x", limited)],
          ["inserted", left(key("started")), () => rig.runs("twin")],
          ["inserted", left(key("finished")), () => rig.runs("twin").then(() => rig.complete("twin"))],
        ];
        await rig.put("x", unlimited);
        for (const [expected, options, meanwhile] of scenes) {
          if (expected === "inserted") await rig.put("twin", { singleton: options.singleton });
          const open = await trial.begin(level);
          // An enqueue that reads, so that the snapshot is taken now.
          await rig.put("x", { concurrency: { key: key("unlimited"), totalLimit: 9 }, delay: hour, tx: open.tx });
          await meanwhile();
          const outcome = await committed(trial, level, open, (tx) => rig.put("late", { ...options, tx }));
          assert.equal(outcome, expected, `at ${level}`);
        }
      }
    },
  ),

  tagged(
    "driver",
    overlapping("transactions that deadlock over two singletons: one gets a ConflictError", async (rig, trial) => {
      const both = [await trial.begin(), await trial.begin()];
      for (const [i, { tx }] of both.entries()) await rig.put("x", { singleton: `k${i}`, tx });
      const results = await Promise.allSettled(
        both.map((open, i) =>
          rig.put("x", { singleton: `k${1 - i}`, tx: open.tx }).then(open.commit, async (error) => {
            await open.rollback();
            throw error;
          }),
        ),
      );
      const errors = results.flatMap((result) => (result.status === "rejected" ? [result.reason] : []));
      assert.equal(errors.length, 1);
      assert.ok(errors[0] instanceof ConflictError, errors[0]);
      assert.equal(await rig.client.jobs.count(), 2);
    }),
  ),

  overlapping("every mode but loose keeps the queued job from starting until the commit", async (rig, trial) => {
    for (const level of levelsOf(trial)) {
      for (const onConflict of modes) {
        await rig.put("A", { singleton: "k" });
        await trial.admit();
        const open = await trial.begin(level);
        await rig.put("A", { singleton: "k", onConflict, tx: open.tx });
        // At the strictest level a store may lock whatever is read.
        if (onConflict !== "loose") await rig.runs();
        else if (!/serializable/i.test(level ?? "")) await rig.runsInTurn("A");
        await open.commit();
        if (await rig.client.jobs.count()) await rig.runsInTurn("A");
        else assert.equal(onConflict, "loose");
      }
    }
  }),

  overlapping("loose does not wait for a twin that another transaction holds", async (rig, trial) => {
    await rig.put("A", { singleton: "k" });
    const open = await trial.begin();
    await rig.put("B", { singleton: "k", tx: open.tx });
    assert.equal(await rig.put("C", { singleton: "k", onConflict: "loose" }), "dropped");
  }),

  overlapping(
    "a job that commits after its key's holder has finished runs with no further event",
    async (rig, trial) => {
      for (const level of levelsOf(trial)) {
        for (const options of [{ strand: "k" }, { singleton: "k" }, { concurrency: { key: "k", performLimit: 1 } }]) {
          await rig.put("A", options);
          await rig.runs("A");
          const open = await trial.begin(level);
          await rig.put("B", { ...options, tx: open.tx });
          await rig.complete("A");
          await rig.runs();
          await open.commit();
          await rig.runsInTurn("B");
        }
      }
    },
  ),

  overlapping("a strand's jobs from overlapping transactions never run together", async (rig, trial) => {
    const open = await trial.begin();
    await rig.put("earlier", { strand: "s", tx: open.tx });
    await rig.put("later", { strand: "s" });
    await rig.runs("later");
    await open.commit();
    await rig.runs();
    await rig.end("later", "retry");
    await rig.runsInTurn("later", "earlier");
  }),

  unstalled("an enqueue that waits for its key holds up no other enqueue of its client", async (rig, trial) => {
    const open = await trial.begin();
    const limited = { concurrency: { key: "c", totalLimit: 1 }, delay: hour };
    await rig.put("A", { singleton: "k", ...limited, tx: open.tx });
    const waiting = [rig.put("B", { singleton: "k", onConflict: "patient" }), rig.put("C", limited)];
    await trial.untilBlocked(Promise.race(waiting));
    await Promise.all([rig.put("free"), rig.put("j", { singleton: "j" }), rig.put("l", { singleton: "l" })]);
    assert.deepEqual((await rig.claim()).sort(), ["free", "j", "l"]);
    await open.commit();
    assert.deepEqual(await Promise.all(waiting), ["dropped", "totalLimit"]);
  }),

  unstalled("a waiter that a transaction holds is passed over, and gets a slot afterwards", async (rig, trial) => {
    const concurrency = { key: "c", performLimit: 1 };
    await rig.put("first", { concurrency });
    await rig.runs("first");
    await rig.put("touched", { concurrency, singleton: "k" });
    await rig.putAll(["B", "C"], { concurrency });
    await trial.admit();
    const open = await trial.begin();
    await rig.put("touched", { concurrency, singleton: "k", tx: open.tx });
    await rig.complete("first");
    await rig.runsInTurn("B", "C");
    await open.rollback();
    await rig.runsInTurn("touched");
  }),

  unstalled(
    "a held singleton keeps a slot that it has, and a changed limit still comes to rest",
    async (rig, trial) => {
      const concurrency = { key: "c", performLimit: 3 };
      await rig.put("touched", { concurrency, singleton: "k" });
      await rig.putAll(["B", "C"], { concurrency });
      await trial.admit();
      const open = await trial.begin();
      await rig.put("touched", { concurrency, singleton: "k", tx: open.tx });
      await rig.client.limits.set("c", 2);
      await rig.runsInTurn("B", "C");
      await rig.client.limits.set("c", 0);
      await open.commit();
      await rig.runs();
      await rig.client.limits.clear("c");
      await rig.runsInTurn("touched");
    },
  ),

  unstalled(
    "admission comes to rest after a limit changes, while a transaction holds an admitted job",
    async (rig, trial) => {
      const limit = (performLimit: number) => ({ concurrency: { key: "c", performLimit } });
      await rig.client.limits.set("c", 9);
      await rig.put("narrow", limit(2));
      await rig.put("wide", limit(5));
      await rig.put("touched", { ...limit(1), singleton: "k" });
      await trial.admit();
      const open = await trial.begin();
      await rig.put("touched", { ...limit(1), singleton: "k", tx: open.tx });
      await rig.client.limits.clear("c");
      assert.deepEqual(await admit(trial.backend), { changed: 0, more: false });
      await open.commit();
      await rig.runs("narrow", "wide");
    },
  ),

  unstalled("a started singleton settles while a transaction holds its twin", async (rig, trial) => {
    await rig.put("A", { singleton: "k" });
    await rig.runs("A");
    await rig.put("B", { singleton: "k" });
    const open = await trial.begin();
    await rig.put("C", { singleton: "k", onConflict: "overwrite", tx: open.tx });
    await rig.end("A", "retry");
    await rig.put("free");
    await rig.runsInTurn("free");
    await open.commit();
    await rig.runsInTurn("C");
    await rig.shows("A", { state: "cancelled", supersededBy: rig.id("B") });
  }),

  unstalled("workers keep draining busy keys while a transaction that touched them stays open", async (rig, trial) => {
    const ran: string[] = [];
    const jobs = [job.withHandler((label) => void ran.push(label))];
    await Promise.all([trial.worker({ jobs }), trial.worker({ jobs })]);
    const kinds = [
      { strand: "s" },
      { strand: "t", concurrency: { key: "c", performLimit: 2 } },
      { concurrency: { key: "c", performLimit: 2 } },
      { concurrency: { key: "limited", performLimit: 2, totalLimit: 1000 } },
      { concurrency: { key: "fast", performThrottle: { limit: 5, per: 10 } } },
      {},
    ];
    const optionsOf = (i: number) => kinds[i % kinds.length] ?? {};
    const backlog = labels("backlog", 8 * kinds.length);
    const mine = labels("mine", kinds.length);
    for (const level of levelsOf(trial)) {
      ran.length = 0;
      await rig.client.queues.pause("default");
      await rig.putAll(backlog, optionsOf);
      await rig.put("touched", { singleton: "k" });
      await rig.putAll(["before", "after"], (i) => ({ singleton: i ? "k0" : "j" }));
      await trial.admit();
      const open = await trial.begin(level);
      await rig.putAll(mine, optionsOf, open.tx);
      await rig.put("touched", { singleton: "k", tx: open.tx });
      await rig.client.queues.resume("default");
      await rig.putAll(["late0", "late1", "late2"], optionsOf);
      const expected = [...backlog, "before", "after", "late0", "late1", "late2"];
      await trial.until(`the backlog is done at ${level}`, async () => (await rig.client.jobs.count()) === 1);
      assert.deepEqual(ran.toSorted(), expected.toSorted());
      const onStrand = [...backlog.filter((_, i) => i % kinds.length === 0), "late0"];
      assert.deepEqual(
        ran.filter((label) => onStrand.includes(label)),
        onStrand,
      );
      await open.commit();
      await drained(trial);
      assert.deepEqual(ran.slice(expected.length).sort(), [...mine, "touched"]);
    }
    assert.deepEqual(trial.errors, []);
    await sleep(15);
    await assertNoKeyRows(trial);
  }),
];
