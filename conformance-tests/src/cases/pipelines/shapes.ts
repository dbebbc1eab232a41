import assert from "node:assert/strict";
import { definePipeline } from "@strandwork/core";
import type { Case } from "../../case.js";
import { collect, countsOf, double, ended, latch, outputOf, range, run, start, step, upTo } from "./support.js";

const same = <T>(name: string) => step(name, (value: T) => value);

export const shapeCases: Case[] = [
  {
    promise: "same",
    name: "a chain hands each result on unchanged, and leaves no job behind",
    async run(trial) {
      const pipeline = definePipeline("chain").start(same("a")).chain(same("b")).chain(same("c"));
      await trial.worker({ pipelines: [pipeline] });
      for (const input of [{ at: new Date(5), text: "é😀\0'\\ \ud800" }, undefined, null, 0, ""]) {
        const result = await run(trial, pipeline, input);
        assert.deepEqual([result.input, outputOf(result)], [input, input]);
        assert.deepEqual(countsOf(result), { a: { completed: 1 }, b: { completed: 1 }, c: { completed: 1 } });
      }
      assert.equal(await trial.client.jobs.count(), 0);
    },
  },
  {
    promise: "same",
    name: "collapse and combine get their results in input order, though the first branch ends last",
    async run(trial) {
      const first = latch(trial);
      const branch = (name: string) =>
        step(name, async (n: number) => {
          if (n === 0 && name === "left") await first.opened;
          return `${name} ${n}`;
        });
      const pipeline = definePipeline("order")
        .start(upTo)
        .expand(same<number>("element"))
        .divide([branch("left"), branch("right")])
        .combine(same<[string, string]>("pair"))
        .collapse(same<[string, string][]>("all"));
      await trial.worker({ pipelines: [pipeline] });
      const id = await start(trial, pipeline, 12);
      await trial.until("the other branches are done", async () => {
        const found = await trial.client.pipelines.get(id);
        return found?.steps[3]?.counts.completed === 12 && found.steps[4]?.counts.completed === 11;
      });
      first.open();
      assert.deepEqual(
        outputOf(await ended(trial, id)),
        range(12).map((n) => [`left ${n}`, `right ${n}`]),
      );
    },
  },
  {
    promise: "lost",
    name: "a fan-out over an empty list runs its fan-in with [], also when nested or streamed",
    async run(trial) {
      const count = step("count", async (results: AsyncIterable<number[]>) => {
        const all = [];
        for await (const result of results) all.push(result);
        return all;
      });
      const open = (name: string) =>
        definePipeline(name).start(same<number[]>("sizes")).expand(upTo).expand(double).collapse(collect);
      const pipelines = [
        open("whole").collapse(same<number[][]>("all")),
        open("stream").collapse(count, { stream: true }),
      ];
      await trial.worker({ pipelines });
      for (const pipeline of pipelines) {
        assert.deepEqual(outputOf(await run(trial, pipeline, [])), []);
        assert.deepEqual(outputOf(await run(trial, pipeline, [0, 2, 0, 1])), [[], [0, 2], [], [0]]);
      }
    },
  },
  {
    promise: "same",
    name: "divert takes one route, converge rejoins, and a route may fan out",
    async run(trial) {
      const pipeline = definePipeline("divert")
        .start(upTo)
        .expand(same<number>("element"))
        .divert({
          by: (n) => n % 3,
          routes: { 0: step("none", (): number[] => []), 1: step("one", (n: number) => [n]) },
          otherwise: step("two", (n: number) => [n, n]),
        })
        .expand(double)
        .collapse(collect)
        .converge(same<number[]>("rejoin"))
        .collapse(same<number[][]>("all"));
      await trial.worker({ pipelines: [pipeline] });
      const result = await run(trial, pipeline, 5);
      assert.deepEqual(outputOf(result), [[], [2], [4, 4], [], [8]]);
      assert.deepEqual(
        result.steps.filter(({ kind }) => kind === "divert").map(({ route, counts }) => [route, counts.completed]),
        [
          ["0", 2],
          ["1", 2],
          [null, 1],
        ],
      );
    },
  },
  {
    promise: "lost",
    name: "a pipeline whose branches are never closed completes only once all of them have",
    async run(trial) {
      const pipeline = definePipeline("open").start(upTo).expand(double).chain(same<number>("last"));
      await trial.worker({ pipelines: [pipeline] });
      const result = await run(trial, pipeline, 20);
      assert.equal(outputOf(result), undefined);
      assert.deepEqual(countsOf(result).last, { completed: 20 });
    },
  },
  {
    promise: "keys",
    name: "each fan-in runs once, with many pipelines racing on three workers",
    async run(trial) {
      const runs: number[] = [];
      const pipeline = definePipeline("race")
        .start(step("spread", (n: number) => range(4).map(() => n)))
        .expand(same<number>("element"))
        .collapse(step("join", (all: number[]) => runs.push(...all) && all.length));
      for (const _ of range(3)) await trial.worker({ pipelines: [pipeline] });
      const ids = await Promise.all(range(20).map((n) => start(trial, pipeline, n)));
      for (const id of ids) assert.equal(outputOf(await ended(trial, id)), 4);
      assert.deepEqual(
        runs.sort((a, b) => a - b),
        range(80).map((i) => i >> 2),
      );
      assert.deepEqual(trial.errors, []);
    },
  },
  {
    promise: "lost",
    name: "more fan-ins than one pass of admission takes are all opened",
    async run(trial) {
      const pipeline = definePipeline("many")
        .start(upTo)
        .expand(step("single", (n: number) => [n]))
        .expand(double)
        .collapse(step("only", (all: number[]) => all[0] as number))
        .collapse(collect);
      // No admission runs until every arrival is stored.
      const withheld = trial.connect({}, (backend) => ({ ...backend, admit: async () => undefined }));
      const first = await trial.worker({ pipelines: [pipeline], concurrency: 100 }, withheld);
      const id = await start(trial, pipeline, 230);
      await trial.until("every branch has arrived", async () => {
        return (await trial.client.pipelines.get(id))?.steps[2]?.counts.completed === 230;
      });
      await first.stop();
      await trial.worker({ pipelines: [pipeline], concurrency: 100 });
      assert.deepEqual(
        outputOf(await ended(trial, id)),
        range(230).map((n) => n * 2),
      );
    },
  },
  {
    promise: "same",
    name: "elements yielded in chunks and results read as a stream pass the payload limit",
    async run(trial) {
      const width = 2100;
      const chunks = step("chunks", async function* () {
        yield [];
        for (const i of range(3)) yield range(700).map((j) => i * 700 + j);
      });
      const check = step(
        "check",
        async (results: AsyncIterable<number>) => {
          let count = 0;
          for await (const result of results) assert.equal(result, 2 * count++);
          return count;
        },
        { maxAttempts: 1 },
      );
      const pipeline = definePipeline("wide").start(chunks).expand(double).collapse(check, { stream: true });
      await trial.worker({ pipelines: [pipeline], concurrency: 200 }, trial.connect({ maxPayloadBytes: 100 }));
      const result = await run(trial, pipeline, undefined);
      assert.equal(outputOf(result), width);
      assert.deepEqual(countsOf(result).double, { completed: width });
    },
  },
  {
    promise: "keys",
    name: "steps keep their retries, strands and limits",
    async run(trial) {
      const order: string[] = [];
      let running = 0;
      let most = 0;
      const inOrder = step(
        "in-order",
        (n: number, { attempt }) => {
          order.push(`${n}`);
          if (n === 1 && attempt === 1) throw new Error("once");
          return n;
        },
        { strand: () => "line", backoff: 0 },
      );
      const limited = step(
        "limited",
        async (n: number, context) => {
          most = Math.max(most, ++running);
          await context.progress(n);
          running--;
          return n;
        },
        { concurrency: { performLimit: 1 }, queue: "other" },
      );
      const pipeline = definePipeline("keys")
        .start(upTo)
        .expand(inOrder)
        .collapse(collect)
        .expand(limited)
        .collapse(collect);
      for (const _ of range(2)) await trial.worker({ pipelines: [pipeline] });
      assert.deepEqual(outputOf(await run(trial, pipeline, 5)), range(5));
      assert.deepEqual([order.join(""), most], ["011234", 1]);
    },
  },
];
