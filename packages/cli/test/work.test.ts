import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { crash, echo, fail, freeze, gated, grow, relay } from "./fixtures/app.js";
import { app, controls, hostile, setUp, until } from "./support.js";

async function withRunningJob(...flags) {
  const setting = await setUp();
  const gate = join(setting.folder, "gate");
  const { id } = await setting.client.enqueue(gated, gate);
  const worker = setting.start("work", app, ...flags);
  await until(() => existsSync(`${gate}.pids`));
  return { ...setting, worker, id, open: () => writeFile(gate, "") };
}

test("it runs the module's jobs, pipelines and schedules, and goes on when its log's reader leaves", async () => {
  const { client, folder, start } = await setUp();
  const pipeline = await client.pipelines.start(relay, folder);
  await client.enqueue(fail, hostile);
  const worker = start("work", app, "--json", "--concurrency", "3", "--log-level", "debug");
  await worker.says("Job failed");
  expect(worker.seen.stdout).not.toMatch(controls);
  const log = worker.seen.stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  expect(log).toContainEqual(expect.objectContaining({ level: "error", name: "fail", error: hostile }));

  worker.child.stdout.destroy();
  expect((await client.jobs.wait((await client.enqueue(echo, 1)).id)).state).toBe("completed");
  expect((await client.pipelines.wait(pipeline.id)).output).toBe("through");
  expect(await client.schedules.list()).toMatchObject([{ name: "yearly" }]);
  expect(await client.workers.list()).toMatchObject([{ concurrency: 3 }]);
  worker.child.kill("SIGTERM");
  expect(await worker.ended).toMatchObject({ code: 0, stderr: "" });
});

test("a second signal gives the running job back, with no attempt used", async () => {
  const { client, id, worker } = await withRunningJob("--grace", "1h");
  worker.child.kill("SIGINT");
  await worker.says("Stopping");
  await until(() => {
    if (worker.seen.stdout.includes('grace="0ms"')) return true;
    worker.child.kill("SIGINT");
  });
  expect((await worker.ended).code).toBe(0);
  expect(await client.jobs.get(id)).toMatchObject({ state: "ready", attempts: 0, crashes: 0 });
});

test("a signal to the whole process group lets the running job finish", async () => {
  const { client, id, open, worker } = await withRunningJob("--processes", "1");
  process.kill(-worker.child.pid, "SIGINT");
  await worker.says("Stopping");
  await open();
  expect((await worker.ended).code).toBe(0);
  expect((await client.jobs.get(id)).state).toBe("completed");
});

test("the children of a killed supervisor finish their jobs and end", async () => {
  const { client, id, open, worker } = await withRunningJob("--processes", "1");
  worker.child.kill("SIGKILL");
  await worker.says("Stopping");
  await open();
  await worker.ended;
  expect((await client.jobs.get(id)).state).toBe("completed");
  expect(await client.workers.list()).toEqual([]);
});

test("a child is recycled after --max-jobs, and the grace does not cut its last job short", async () => {
  const { client, id, open, worker } = await withRunningJob("--max-jobs", "1", "--grace", "0");
  await worker.says("Recycling");
  const next = await client.enqueue(echo);
  await open();
  const [first, second] = await Promise.all([client.jobs.wait(id), client.jobs.wait(next.id)]);
  expect(first.result.pid).not.toBe(second.result.pid);
  expect(worker.seen.stdout).not.toMatch(/given back|died/);
});

test("a child is recycled above --max-memory", async () => {
  const { client, start } = await setUp();
  const first = await client.enqueue(grow);
  const supervisor = start("work", app, "--max-memory", "200MB");
  await supervisor.says("Recycling this process megabytes=");
  const second = await client.jobs.wait((await client.enqueue(echo)).id);
  expect(second.result.pid).not.toBe((await client.jobs.get(first.id)).result.pid);
});

test("a child that keeps dying is restarted ever more slowly, until its job has used up its crashes", async () => {
  const { client, start } = await setUp();
  const { id } = await client.enqueue(crash, hostile);
  const supervisor = start("work", app, "--processes", "1", "--lease", "1h");
  await supervisor.says("Child died", 2);
  await until(async () => (await client.jobs.get(id)).state === "failed");
  expect(supervisor.seen.stdout).toMatch(/restartIn="250ms".*restartIn="500ms"/s);
  expect(supervisor.seen.stderr).toContain("\\u001b");
  expect(supervisor.seen.stderr).not.toMatch(controls);
});

test("a child that cannot hear the stop is killed, and its job freed", async () => {
  const { client, folder, start } = await setUp();
  const marker = join(folder, "marker");
  const { id } = await client.enqueue(freeze, marker);
  const supervisor = start("work", app, "--processes", "1", "--grace", "0", "--lease", "1h");
  await until(() => existsSync(marker));
  supervisor.child.kill("SIGTERM");
  expect((await supervisor.ended).code).toBe(1);
  expect((await client.jobs.get(id)).state).toBe("ready");
});

test("a mistake in the set-up ends a supervisor, and is reported once", async () => {
  const { run } = await setUp();
  const { code, stderr } = await run("work", app, "--processes", "3", "--lease", "1ms");
  expect(code).toBe(1);
  expect(stderr.match(/Invalid lease/g)).toHaveLength(1);
});
