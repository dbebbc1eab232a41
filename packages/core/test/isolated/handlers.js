import { execSync, spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { threadId } from "node:worker_threads";
import { PermanentError } from "@strandwork/core";

export default async function describe(payload, ctx) {
  await ctx.progress({ at: payload.at });
  const { id, name, queue, attempt, maxAttempts } = ctx;
  return { payload, job: { id, name, queue, attempt, maxAttempts }, idempotencyKey: ctx.idempotencyKey };
}

export const where = () => `${process.pid}:${threadId}`;

export const double = (n) => n * 2;

export function fail({ permanent }) {
  const root = Object.assign(new RangeError("Out of paper"), { code: "E_PAPER", retry() {} });
  const cause = new AggregateError([root, "a jam"], "The printer failed");
  root.cause = cause;
  throw permanent ? new PermanentError("No use", { cause }) : new TypeError("Could not print", { cause });
}

export function snooze(_, ctx) {
  try {
    ctx.snooze("1h");
  } catch {
    return "caught";
  }
}

export const use = (member, ctx) => ctx[member]();

export const returnFunction = () => ({ later() {} });

export const badProgress = (_, ctx) => ctx.progress(Number.NaN);

export async function heed(_, ctx) {
  const { signal } = ctx;
  await ctx.progress("listening");
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
  await ctx.progress(signal.reason.code);
}

/** Keeps counting in a file, as proof of life. */
export function spin(file, ctx) {
  void ctx.progress(process.pid);
  for (let n = 0; ; n++) writeFileSync(file, String(n).padStart(12), { flag: "r+" });
}

/** Returns on an abort, and leaves its work running. */
export async function leaveRunning(file, ctx) {
  let n = 0;
  setInterval(() => writeFileSync(file, String(n++).padStart(12), { flag: "r+" }), 1);
  await heed(undefined, ctx);
}

/** A call that cannot be ended. */
export function block(file) {
  execSync(`sleep 0.3; echo done > '${file}'`);
}

/** Starts a program that keeps counting in a file. */
export async function delegate({ file, how }) {
  const count = `n=0; while :; do n=$((n+1)); echo $n >> '${file}'; sleep 0.01; done`;
  if (how === "block") execSync(count);
  spawn(count, { shell: true });
  while (!readFileSync(file, "utf8")) await new Promise((resolve) => setTimeout(resolve, 10));
  process.exit(1);
}

export function compute(ms) {
  for (const until = performance.now() + ms; performance.now() < until; );
  return "computed";
}

const hoard = [];

export const die = (how) =>
  new Promise(() => {
    if (how === "exit") process.exit(3);
    if (how === "exit 0") process.exit(0);
    if (how === "throw") setImmediate(() => JSON.parse("{"));
    while (how === "heap") hoard.push({ numbers: Array.from({ length: 100 }, Math.random) });
    while (how === "buffers") hoard.push(Buffer.alloc(2 ** 20, 1));
  });

export function dieLater() {
  setTimeout(() => process.exit(1), 20);
}

export async function traced(_, ctx) {
  const { context, propagation, trace } = await import("@opentelemetry/api");
  const { AsyncLocalStorageContextManager } = await import("@opentelemetry/context-async-hooks");
  const { W3CTraceContextPropagator } = await import("@opentelemetry/core");
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  propagation.setGlobalPropagator(new W3CTraceContextPropagator());
  return { header: ctx.trace.traceparent, active: trace.getSpanContext(context.active())?.spanId };
}

export function logs(count, ctx) {
  for (let n = 0; n < count; n++) ctx.log("Line", { n, at: ctx.scheduledFor });
  throw new Error("It broke");
}
