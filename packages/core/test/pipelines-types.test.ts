import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";

const root = join(import.meta.dirname, "../../..");

const preamble = `
import { type Client, defineJob, definePipeline, type PipelineHalt } from "@strandwork/core";
import { z } from "zod";
declare const client: Client;
const job = <In, Out>() => defineJob({ name: "job", run: async (_: In) => null as Out });
const numbers = definePipeline("p").start(job<string, number[]>());
const number = definePipeline("p").start(job<string, number>());
const chunks = definePipeline("p").start(defineJob({ name: "chunks", async *run() { yield [1]; } }));
const parsed = defineJob({ name: "parsed", schema: z.string().transform(Number), run: (n) => n.toFixed() });
const each = numbers.expand(job<number, string>());
const split = number.divide([job<number, string>(), job<number, boolean>()]);
const routed = number.divert({ routes: { 1: job<number, string>() }, otherwise: job<number, Date>() });`;

/** What it shows, a line that fits, and one that differs from it only in not fitting. */
const pairs = [
  ["chain", "number.chain(job<number, 0>())", "number.chain(job<string, 0>())"],
  ["a wider payload", "number.chain(job<number | null, 0>())", "number.chain(job<1, 0>())"],
  [
    "a missing field",
    "number.chain(job<number, { a: 1; b: 2 }>()).chain(job<{ a: 1 }, 0>())",
    "number.chain(job<number, { a: 1 }>()).chain(job<{ a: 1; b: 2 }, 0>())",
  ],
  ["a schema's input", "each.chain(parsed).chain(job<string, 0>())", "number.chain(parsed)"],
  ["expand's element", "numbers.expand(job<number, 0>())", "numbers.expand(job<number[], 0>())"],
  ["expand of no array", "numbers.expand(job<unknown, 0>())", "number.expand(job<unknown, 0>())"],
  ["expand of chunks", "chunks.expand(job<number, 0>())", "chunks.expand(job<string, 0>())"],
  ["chunks with no expand", "chunks.expand(job<unknown, 0>())", "chunks.chain(job<number[], 0>())"],
  ["collapse", "each.collapse(job<string[], 0>())", "each.collapse(job<number[], 0>())"],
  [
    "a stream",
    "each.collapse(job<AsyncIterable<string>, 0>(), { stream: true })",
    "each.collapse(job<string[], 0>(), { stream: true })",
  ],
  [
    "a stream not asked for",
    "each.collapse(job<Iterable<string>, 0>())",
    "each.collapse(job<AsyncIterable<string>, 0>())",
  ],
  [
    "divide",
    "number.divide([job<number, 0>(), job<unknown, 0>()])",
    "number.divide([job<number, 0>(), job<string, 0>()])",
  ],
  ["combine's order", "split.combine(job<[string, boolean], 0>())", "split.combine(job<[boolean, string], 0>())"],
  ["a step that every branch runs", "split.chain(job<string | boolean, 0>())", "split.chain(job<string, 0>())"],
  [
    "combine after such a step",
    "split.chain(job<unknown, 1>()).combine(job<[1, 1], 0>())",
    "split.chain(job<unknown, 1>()).combine(job<[string, boolean], 0>())",
  ],
  [
    "a route",
    "number.divert({ by: (n) => n > 1, routes: { true: job<number, 0>() } })",
    "number.divert({ by: (n) => n > 1, routes: { true: job<string, 0>() } })",
  ],
  [
    "otherwise",
    "number.divert({ routes: {}, otherwise: job<number, 0>() })",
    "number.divert({ routes: {}, otherwise: job<string, 0>() })",
  ],
  ["converge", "routed.converge(job<string | Date, 0>())", "routed.converge(job<string, 0>())"],
  ["collapse with no opener", "each.collapse(job<unknown, 0>())", "number.collapse(job<unknown, 0>())"],
  ["combine of an expand", "split.combine(job<unknown, 0>())", "each.combine(job<unknown, 0>())"],
  ["converge of a divide", "routed.converge(job<unknown, 0>())", "split.converge(job<unknown, 0>())"],
  [
    "a divide in an expand",
    "each.divide([job<string, 1>(), job<string, 2>()]).combine(job<[1, 2], 3>()).collapse(job<3[], 0>())",
    "each.divide([job<string, 1>(), job<string, 2>()]).combine(job<[1, 2], 3>()).collapse(job<1[], 0>())",
  ],
  [
    "an expand in a divide",
    "number.divide([job<number, 1[]>(), job<number, 2[]>()]).expand(job<1 | 2, 3>()).collapse(job<3[], 4>()).combine(job<[4, 4], 0>())",
    "number.divide([job<number, 1[]>(), job<number, 2[]>()]).expand(job<1, 3>())",
  ],
  [
    "closers out of order",
    "each.divert({ routes: { a: job<string, 1>() } }).converge(job<1, 2>()).collapse(job<unknown, 0>())",
    "each.divert({ routes: { a: job<string, 1>() } }).collapse(job<unknown, 0>())",
  ],
  ["start's input", `client.pipelines.start(each, "text")`, "client.pipelines.start(each, 1)"],
  ["a missing input", "client.pipelines.start(chunks)", "client.pipelines.start(each)"],
  [
    "a worker",
    "client.startWorker({ pipelines: [each, split] })",
    `client.startWorker({ pipelines: [definePipeline("p")] })`,
  ],
  [
    "onHalt",
    `definePipeline("p", { onHalt: job<PipelineHalt, void>() })`,
    `definePipeline("p", { onHalt: job<string, void>() })`,
  ],
  [
    "a schedule's payload",
    `client.schedules.set({ name: "s", cron: "@daily", job: parsed, payload: "1" })`,
    `client.schedules.set({ name: "s", cron: "@daily", job: parsed, payload: 1 })`,
  ],
];

const firstLine = preamble.split("\n").length + 1;
let errors: string[];

beforeAll(() => {
  const cache = join(root, "node_modules/.cache");
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, "pipeline-types-"));
  try {
    const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "nodenext", types: ["node"] };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
    writeFileSync(join(folder, "fits.mts"), [preamble, ...pairs.map((pair) => `${pair[1]};`)].join("\n"));
    writeFileSync(join(folder, "misfits.mts"), [preamble, ...pairs.map((pair) => `${pair[2]};`)].join("\n"));
    const tsc = spawnSync(join(root, "node_modules/.bin/tsc"), ["--pretty", "false"], {
      cwd: folder,
      encoding: "utf8",
    });
    errors = tsc.stdout.split("\n").filter((line) => line.includes("error TS"));
  } finally {
    rmSync(folder, { recursive: true });
  }
});

test("steps that fit compile", () => {
  expect(errors.filter((error) => !error.startsWith("misfits.mts"))).toEqual([]);
});

test.for(pairs.map(([name], i) => [name, firstLine + i]))("a misfit is a compile error: %s", ([, line]) => {
  const found = errors.filter((error) => error.startsWith(`misfits.mts(${line},`));
  expect(found.join("\n")).toMatch(/not assignable|is missing in type|No overload matches|Expected \d.* arguments/);
});
