import assert from "node:assert/strict";
import { definePipeline, PermanentError, UnknownOutcomeError } from "@strandwork/core";
import type { Claim, Outcome } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import {
  claimStep,
  collect,
  countsOf,
  details,
  double,
  ended,
  outputOf,
  range,
  run,
  start,
  step,
  upTo,
} from "./support.js";

const fan = definePipeline("fan").start(upTo).expand(double).collapse(collect);

async function pruneAll({ backend }: Trial) {
  while (await backend.prune());
}

export const storageCases: Case[] = [
  {
    promise: "same",
    name: "concurrent starts each get their own pipeline and first step, and one for each idempotency key",
    async run(trial) {
      const { jobs, pipelines } = trial.client;
      const startAll = (keys: (string | undefined)[]) =>
        Promise.all(keys.map((key, i) => pipelines.start(fan, i, key ? { idempotency: { key } } : {})));
      const started = await startAll([undefined, "a", undefined, "b", undefined]);
      for (const [i, { id }] of started.entries()) {
        const { input, status, finishedAt } = await details(trial, id);
        const steps = (await jobs.list({ pipelineId: id })).map((one) => one.payload);
        assert.deepEqual([input, status, finishedAt, steps], [i, "pending", null, [i]]);
      }
      const [b, c, again] = await startAll(["b", "c", "c"]);
      assert.deepEqual(b, { id: started[3]?.id, outcome: "dropped" });
      assert.equal(c?.id, again?.id);
      assert.deepEqual([c?.outcome, again?.outcome].sort(), ["dropped", "inserted"]);
      assert.equal((await pipelines.list()).length, 6);
    },
  },
  {
    promise: "same",
    name: "the first claim moves step, run and pipeline to in_progress, and a later one changes neither",
    async run(trial) {
      const id = await start(trial, fan, 2);
      const bystander = await start(trial, definePipeline("bystander").start(upTo), 2);
      const state = async (one: string) => {
        const found = await details(trial, one);
        return [found.status, found.runs[0]?.status, countsOf(found)["up-to"]];
      };
      const pending = ["pending", "pending", { pending: 1 }];
      assert.deepEqual(await state(id), pending);
      assert.equal((await details(trial, id)).runs[0]?.startedAt, null);
      const claims = await claimStep(trial, fan);
      assert.deepEqual(await state(id), ["in_progress", "in_progress", { in_progress: 1 }]);
      assert.deepEqual(await state(bystander), pending);
      const { runs } = await details(trial, id);
      assert.ok(runs[0]?.startedAt instanceof Date);
      await trial.backend.unlock(claims);
      assert.equal((await claimStep(trial, fan)).length, 1);
      assert.deepEqual((await details(trial, id)).runs, runs);
    },
  },
  {
    promise: "same",
    name: "pipelines that are admitted together each come to their own end",
    async run(trial) {
      const sort = step("sort", (n: number) => {
        if (n % 4 === 1) throw new PermanentError(`refused ${n}`);
        return `output ${n}`;
      });
      const single = definePipeline("single").start(sort);
      const ids = await Promise.all(range(12).map((n) => start(trial, single, n)));
      const unserved = await start(trial, fan, 1);
      for (const id of ids.filter((_, n) => n % 4 === 2)) await trial.client.pipelines.cancel(id);
      await trial.worker({ pipelines: [single], concurrency: 12 });
      for (const [n, id] of ids.entries()) {
        const result = await ended(trial, id);
        if (n % 4 === 1) assert.match(`${result.status}: ${result.reason}`, new RegExp(`^halted: .*refused ${n}$`));
        else if (n % 4 === 2) assert.equal(result.status, "cancelled");
        else assert.deepEqual([outputOf(result), result.runs[0]?.startedAt instanceof Date], [`output ${n}`, true]);
      }
      assert.equal((await details(trial, unserved)).status, "pending");
    },
  },
  {
    promise: "stale",
    name: "a stale claim stores neither elements nor what follows from its step",
    async run(trial) {
      const store = trial.backend.pipelines;
      const id = await start(trial, fan, 2);
      const [stale] = (await claimStep(trial, fan)) as [Claim];
      const record = { topic: "topic", position: "0", pipelineStep: 0, value: "1" };
      for (const _ of range(2)) assert.equal(await store.append(stale, id, { ...record, pipelineStep: null }), true);
      await trial.backend.unlock([stale]);
      await claimStep(trial, fan);

      const late = { ...record, position: "1" };
      assert.equal(await store.append(stale, id, late), false);
      const [row] = await trial.backend.findJobs({ ids: [stale.id] }, { limit: 1 });
      assert.ok(row);
      const sequel = { pipelineId: id, records: [late], jobs: [{ ...row, runAt: null, delay: 0 }] };
      const outcome: Outcome = { id: stale.id, token: stale.token, kind: "complete", sequel };
      assert.deepEqual(await trial.settle([outcome]), [false]);
      assert.deepEqual(await store.read(id, "topic", 0, 10), ["1"]);
      assert.deepEqual([await trial.client.jobs.count(), await store.countRecords(id)], [1, []]);
    },
  },
  {
    promise: "lost",
    name: "no step is lost or doubled when completions are lost, or are stored unanswered and then repeated",
    async run(trial) {
      let calls = 0;
      const unlucky = trial.connect({ logger: { debug() {}, info() {}, warn() {}, error() {} } }, (backend) => ({
        ...backend,
        async settle(outcomes) {
          if (++calls === 1) throw new UnknownOutcomeError();
          const accepted = await backend.settle(outcomes);
          if (calls % 2 === 0) throw new UnknownOutcomeError();
          return accepted;
        },
      }));
      const worker = await trial.worker({ pipelines: [fan] }, unlucky);
      const started: string[] = [];
      worker.on("started", ({ job }) => started.push(job.name));
      const result = await run(trial, fan, 3);
      assert.deepEqual(outputOf(result), [0, 2, 4]);
      assert.deepEqual(started, ["up-to", "double", "double", "double", "collect"]);
      assert.deepEqual(countsOf(result).double, { completed: 3 });
    },
  },
  {
    promise: "lost",
    name: "a pipeline whose every job is once claimed by a worker that dies gives the same result",
    async run(trial) {
      const id = await start(trial, fan, 3);
      const crashed = new Set<string>();
      const doomed = trial.connect({}, (backend) => ({
        ...backend,
        async getAndLockNextAvailable(request) {
          const claims = await backend.getAndLockNextAvailable({ ...request, owner: "dead", prefetch: false });
          if (claims.every((claim) => crashed.has(claim.id))) {
            const tokens = claims.length ? await backend.transferLock(claims, request.owner) : [];
            return claims.map((claim, i) => ({ ...claim, token: tokens[i] as string }));
          }
          for (const claim of claims) crashed.add(claim.id);
          await backend.recover([], "dead");
          return [];
        },
      }));
      await trial.worker({ pipelines: [fan] }, doomed);
      const result = await ended(trial, id);
      assert.deepEqual(outputOf(result), [0, 2, 4]);
      assert.deepEqual(countsOf(result), {
        "up-to": { completed: 1 },
        double: { completed: 3 },
        collect: { completed: 1 },
      });
      assert.ok(crashed.size >= 5);
    },
  },
  {
    promise: "stale",
    name: "the chunks of an attempt that failed midway open no branch",
    async run(trial) {
      const chunks = step(
        "chunks",
        async function* (_: undefined, { attempt }) {
          if (attempt === 1) {
            yield range(2500);
            throw new Error("midway");
          }
          yield [5, 6];
        },
        { backoff: 0 },
      );
      const pipeline = definePipeline("midway").start(chunks).expand(double).collapse(collect);
      await trial.worker({ pipelines: [pipeline] });
      const result = await run(trial, pipeline, undefined);
      assert.deepEqual([outputOf(result), countsOf(result).double], [[10, 12], { completed: 2 }]);
    },
  },
  {
    promise: "lost",
    name: "a step's ctx.transaction commits what follows from it, or nothing",
    tags: ["driver"],
    needs: ["transact"],
    async run(trial) {
      const first = step(
        "first",
        (n: number, { transaction, attempt }) =>
          transaction(() => {
            if (attempt === 1) throw new Error("rolled back");
            return range(n);
          }),
        { backoff: 0 },
      );
      const each = step("each", (n: number, { transaction }) => transaction(() => n + 1));
      const pipeline = definePipeline("transact").start(first).expand(each).collapse(collect);
      await trial.worker({ pipelines: [pipeline] });
      assert.deepEqual(outputOf(await run(trial, pipeline, 3)), [1, 2, 3]);
    },
  },
  {
    promise: "transactions",
    name: "a pipeline started in a transaction exists if and only if that commits",
    tags: ["driver"],
    needs: ["begin", "transact"],
    async run(trial) {
      const { pipelines, jobs } = trial.client;
      const dropped = await trial.begin();
      await pipelines.start(fan, 1, { tx: dropped.tx });
      await dropped.rollback();
      assert.deepEqual([await pipelines.list(), await jobs.count()], [[], 0]);
      const kept = await trial.begin();
      const { id } = await pipelines.start(fan, 2, { tx: kept.tx });
      assert.equal(await trial.connect().pipelines.get(id), null);
      await kept.commit();
      await trial.worker({ pipelines: [fan] });
      assert.deepEqual(outputOf(await ended(trial, id)), [0, 2]);
    },
  },
  {
    promise: "transactions",
    name: "other pipelines run and are pruned while a transaction that started one stays open",
    needs: ["begin", "transact", "manyWriters"],
    async run(trial) {
      const brief = definePipeline("brief", { keepFinished: 0 }).start(upTo).expand(double).collapse(collect);
      await trial.worker({ pipelines: [fan, brief] });
      for (const isolation of trial.subject.isolationLevels ?? [undefined]) {
        const open = await trial.begin(isolation);
        const { id } = await trial.client.pipelines.start(fan, 1, { tx: open.tx });
        const other = await start(trial, brief, 1);
        assert.deepEqual(outputOf(await run(trial, fan, 2)), [0, 2]);
        await trial.until("the brief one is pruned", async () => {
          await pruneAll(trial);
          return !(await trial.client.pipelines.get(other));
        });
        await open.commit();
        assert.deepEqual(outputOf(await ended(trial, id)), [0]);
      }
    },
  },
  {
    promise: "same",
    name: "pipelines are listed newest first, by name and status, in pages",
    async run(trial) {
      const { pipelines } = trial.client;
      const ids: string[] = [];
      for (const name of ["a", "A", "a ", "a", "a"]) ids.push(await start(trial, definePipeline(name).start(upTo), 1));
      await pipelines.cancel(ids[3] as string);
      const listed = async (...request: Parameters<typeof pipelines.list>) =>
        (await pipelines.list(...request)).map(({ id }) => ids.indexOf(id));
      assert.deepEqual(await listed(), [4, 3, 2, 1, 0]);
      assert.deepEqual(await listed({ name: "a" }), [4, 3, 0]);
      assert.deepEqual(await listed({ name: "a", status: "pending" }), [4, 0]);
      assert.deepEqual(await listed({}, { limit: 2, after: ids[3] }), [2, 1]);
      const unknown = "9007199254740993";
      assert.deepEqual(
        [await pipelines.get(unknown), await pipelines.cancel(unknown), await pipelines.revive(unknown)],
        [null, false, false],
      );
      await assert.rejects(pipelines.wait(unknown), { code: "not_found" });
      await assert.rejects(pipelines.wait(ids[0] as string, { timeout: 0 }), { code: "timeout" });
    },
  },
  {
    promise: "same",
    name: "a finished pipeline is removed with all its rows after its retention, and a halted one only if asked",
    needs: ["advance"],
    async run(trial) {
      const fragile = step("fragile", (n: number) => {
        if (n === 1) throw new PermanentError();
        return n;
      });
      const define = (name: string, options: object) =>
        definePipeline(name, options).start(upTo).expand(fragile).collapse(collect);
      const hour = define("hour", { keepFinished: "1h" });
      const halting = define("halting", { keepHalted: "2h" });
      const worker = await trial.worker({ pipelines: [hour, halting] });
      const completed = await run(trial, hour, 1);
      const halted = await run(trial, hour, 3);
      const expiring = await run(trial, halting, 3);
      await worker.stop();
      const leftAfter = async (minutes: number) => {
        await trial.advance(minutes * 60_000);
        await trial.admit();
        await pruneAll(trial);
        return (await trial.client.pipelines.list()).map(({ id }) => id).reverse();
      };
      assert.deepEqual(await leftAfter(50), [completed.id, halted.id, expiring.id]);
      assert.deepEqual(await leftAfter(20), [halted.id, expiring.id]);
      assert.deepEqual(await leftAfter(60), [halted.id]);
      assert.deepEqual(countsOf(await details(trial, halted.id)), countsOf(halted));
      assert.equal(await trial.client.pipelines.cancel(halted.id), true);
      assert.deepEqual(await leftAfter(70), []);
      assert.equal(await trial.client.jobs.count(), 0);
      await trial.assertNoKeyRows("A row of a pruned pipeline is left");
    },
  },
  {
    promise: "same",
    name: "a pipeline runs with job ids above 2^53",
    tags: ["driver"],
    needs: ["raiseIds"],
    async run(trial) {
      await trial.subject.raiseIds?.("9007199254740993");
      await trial.worker({ pipelines: [fan] });
      const result = await run(trial, fan, 4);
      assert.deepEqual([outputOf(result), countsOf(result).double], [[0, 2, 4, 6], { completed: 4 }]);
    },
  },
];
