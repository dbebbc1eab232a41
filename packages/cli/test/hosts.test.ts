import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineJob } from "@strandwork/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { startProxy } from "../../../test/faults/proxy.js";
import { databases } from "../../../test/support/databases.js";
import { echo, fail, freeze, gated } from "./fixtures/app.js";
import { app, bin, launch, setUp, until } from "./support.js";

/** Gives functions that ask the port which the command has announced. */
async function monitorOf(command) {
  await command.says("http://");
  const url = /http:\/\/[\d.:]+/.exec(command.seen.stdout)[0];
  const status = async (path) => (await fetch(url + path)).status;
  const metrics = async () => (await fetch(`${url}/metrics`)).text();
  return {
    url,
    status,
    metrics,
    becomes: (path, code) => until(async () => (await status(path)) === code),
    shows: (line) => until(async () => (await metrics()).includes(`strandwork_${line}\n`)),
  };
}

test("work --once runs what can run and exits, and with --for gives back what takes too long", async () => {
  const { client, folder, run } = await setUp();
  await client.enqueueMany([{ job: echo }, { job: echo }, { job: fail, payload: "No" }]);
  const once = await run("work", app, "--once");
  expect(once).toMatchObject({ code: 0, stdout: expect.stringContaining("completed=2 failed=1 idle=true") });
  const { id } = await client.enqueue(gated, join(folder, "gate"));
  const timed = await run("work", app, "--once", "--for", "2s");
  expect(timed).toMatchObject({ code: 0, stdout: expect.stringContaining("idle=false") });
  expect(await client.jobs.get(id)).toMatchObject({ state: "ready", attempts: 0, crashes: 0 });
});

test("a series of work --once recovers the job of one that was killed, and a signal stops one cleanly", async () => {
  const { client, folder, run, start } = await setUp();
  const gate = join(folder, "gate");
  const { id } = await client.enqueue(gated, gate);
  const isRecorded = async () => (await client.backend.findIds({ stages: ["running"] }, { limit: 1 })).length;
  const signalled = start("work", app, "--once", "--grace", "0");
  await until(isRecorded);
  signalled.child.kill("SIGTERM");
  expect(await signalled.ended).toMatchObject({ code: 0 });
  const killed = start("work", app, "--once", "--lease", "2s");
  await until(isRecorded);
  killed.child.kill("SIGKILL");
  writeFileSync(gate, "");
  await until(async () => {
    await run("work", app, "--once", "--for", "10s");
    return (await client.jobs.get(id)).state === "completed";
  });
  expect(await client.jobs.get(id)).toMatchObject({ crashes: 1 });
  expect(await client.locks.list()).toEqual([]);
});

test("options that do not go together are refused", async () => {
  const { run } = await setUp();
  for (const [args, message] of [
    [["--for", "1s"], "--for needs --once"],
    [["--once", "--for", "1s", "--grace", "2s"], "--for must be longer than --grace"],
    [["--once", "--processes", "2"], "cannot be used with"],
    [["--host", "127.0.0.1"], "--host needs --port"],
  ]) {
    expect(await run("work", app, ...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  }
});

test("metrics gives runnable with no worker, and keeps a queue's name as text", async () => {
  const { client, run, start } = await setUp();
  const queue = 'a"b\\c\nd';
  const job = defineJob({ name: "job", queue, strand: "one", runAt: new Date(Date.now() - 3_600_000) });
  await client.enqueueMany([{ job }, { job }]);
  const line = String.raw`strandwork_queue_runnable{queue="a\"b\\c\nd"} 1`;
  const { stdout } = await run("metrics");
  expect(stdout).toContain(line);
  expect(stdout).toMatch(/queue_oldest_wait_seconds\{queue="a.*\} 3\d{3}\b/);
  expect(stdout).toMatch(/queue_capped\{queue="a.*\} 0/);
  const monitor = await monitorOf(start("metrics", "--port", "0"));
  expect(await monitor.metrics()).toContain(line);
  expect(await run("metrics", "--port", new URL(monitor.url).port)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("is in use"),
  });
});

test("under a supervisor, counters add up over children and outlive them, and a child that hangs fails liveness", async () => {
  const { client, folder, start } = await setUp();
  const work = start("work", app, "--port", "0", "--processes", "2", "--max-jobs", "2", "--lease", "3s");
  const monitor = await monitorOf(work);
  await monitor.shows("worker_slots 20");
  for (let i = 0; i < 5; i++) await client.jobs.wait((await client.enqueue(echo)).id);
  await work.says("Worker stopped");
  await monitor.shows('runs_total{queue="default",name="echo",outcome="completed"} 5');
  await monitor.becomes("/livez", 200);
  await client.enqueue(freeze, join(folder, "marker"));
  await monitor.becomes("/livez", 503);
});

describe.each(databases.filter(({ name }) => name === "postgres"))("on $name", (database) => {
  test.for([
    { how: "alone", args: [] },
    { how: "with a supervisor", args: ["--processes", "1"] },
  ])("$how, work --port is unready but live in an outage, also at its start", async ({ args }) => {
    const { store } = await setUp(database);
    const [proxy, closed] = await Promise.all([startProxy(store.url), startProxy(store.url)]);
    onTestFinished(proxy.close);
    await closed.close();
    proxy.moveTo(closed.url);
    const work = launch(process.execPath, [bin, "work", app, "--port", "0", "--lease", "2s", ...args], {
      DATABASE_URL: proxy.url,
    });
    const monitor = await monitorOf(work);
    expect(monitor.url).toMatch("http://127.0.0.1:");
    await work.says("Waiting for the database");
    expect(await Promise.all(["/livez", "/readyz", "/other"].map(monitor.status))).toEqual([200, 503, 404]);
    proxy.moveTo(store.url);
    await monitor.becomes("/readyz", 200);
    await monitor.shows('queue_runnable{queue="billing"} 0');
    proxy.moveTo(closed.url);
    proxy.cut();
    await monitor.becomes("/readyz", 503);
    await monitor.becomes("/livez", 200);
    expect(await monitor.metrics()).toContain("strandwork_database_up 0\n");
    expect(await monitor.metrics()).not.toContain("queue_runnable");
    proxy.moveTo(store.url);
    await monitor.becomes("/readyz", 200);
    work.child.kill("SIGTERM");
    expect(await work.ended).toMatchObject({ code: 0 });
  });
});
