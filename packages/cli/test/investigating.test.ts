import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { defineJob, PermanentError } from "@strandwork/core";
import { expect, test } from "vitest";
import { controls, hostile, setUp } from "./support.js";

const report = defineJob({ name: "report" });
const idsOf = (jobs) => jobs.map(({ id }) => id);

test("jobs are found by payload, text and time, and a search that stops early says where to go on", async () => {
  const { client, json, run } = await setUp();
  const items = Array.from({ length: 2100 }, (_, n) => ({
    job: report,
    payload: { n },
    options: n < 3 ? { delay: `${3 - n}h` } : {},
  }));
  const ids = idsOf(await client.enqueueMany(items));
  const [byPayload, byText, future, later, stopped, bad] = await Promise.all([
    json("jobs", "--payload", '{"n":2099}'),
    json("jobs", "--text", '"N":209', "--limit", "all"),
    json("jobs", "--future", "--sort", "runAt"),
    run("jobs", "--future", "--sort", "runAt", "--after", ids[2], "--limit", "1"),
    run("jobs", "--payload", '{"n":2099}', "--timeout", "0"),
    run("jobs", "cancel", "--payload", "{n:1}", "--yes"),
  ]);
  expect([idsOf(byPayload), byText.length, idsOf(future)]).toEqual([[ids[2099]], 11, ids.slice(0, 3).reverse()]);
  expect(later.stderr).toContain(`go on with --after ${ids[1]}`);
  expect(stopped).toMatchObject({
    code: 1,
    stdout: expect.not.stringContaining("No jobs."),
    stderr: expect.stringContaining(`--after ${ids[1999]}`),
  });
  expect(bad).toMatchObject({ code: 1, stderr: expect.stringContaining("is not one whole JSON value") });
  expect(await json("jobs", "hold", "--text", '"n":209')).toEqual({ changed: 11 });
});

test("a failed job shows its worker and log, and its payload is mended through a file", async () => {
  const { client, folder, json, run } = await setUp();
  const job = defineJob({
    name: "charge",
    strand: "card",
    run(_, ctx) {
      ctx.log(`Charging ${hostile}`, { amount: 5 });
      throw new PermanentError("No");
    },
  });
  const { id } = await client.enqueue(job, { at: new Date(5), amount: 5 });
  await client.drain({ jobs: [job] });
  const [show, logs, payload] = await Promise.all([
    run("jobs", "show", id),
    run("jobs", "logs", id),
    run("jobs", "payload", id),
  ]);
  expect(show.stdout).toMatch(/Attempt 1, .*PermanentError.*\n +on worker .*Log\n.*Charging/s);
  expect(logs.stdout).toMatch(/#1 Charging .*\{"amount":5\}\n$/);
  expect(logs.stdout).not.toMatch(controls);

  const [file, config] = [join(folder, "payload.json"), join(folder, "app.mjs")];
  // As an editor on Windows saves it.
  await writeFile(file, `\ufeff${payload.stdout.replace('"amount": 5', '"amount": 6').replaceAll("\n", "\r\n")}`);
  await writeFile(
    config,
    `import { defineJob } from ${JSON.stringify(new URL("../../core/dist/index.js", import.meta.url))};
    export const jobs = [defineJob({ name: "charge", strand: "card" })];`,
  );
  const update = ["jobs", "update", id, "--payload-file", file, "--priority", "-2"];
  expect(await run(...update)).toMatchObject({ code: 1, stderr: expect.stringContaining("Pass --config") });
  expect(await json(...update, "--config", config)).toEqual({ id, changed: true });
  expect(await client.jobs.get(id)).toMatchObject({
    state: "failed",
    priority: -2,
    payload: { at: new Date(5), amount: 6 },
  });
});

test("a lost worker is listed with what it held, and stats and doctor give the same diagnosis", async () => {
  const { client, json, run } = await setUp();
  const { id } = await client.enqueue(report);
  const details = {
    host: "web-1",
    pid: 7,
    queues: ["default"],
    names: ["report"],
    pipelines: [],
    concurrency: 1,
    running: 1,
  };
  await client.backend.heartbeat("web-1:7", 600_000, details);
  await client.backend.getAndLockNextAvailable({ owner: "web-1:7", queues: ["default"], names: ["report"], limit: 1 });
  expect(idsOf(await json("jobs", "--worker", "web-1:7"))).toEqual([id]);
  await client.workers.declareDead("web-1:7");
  const [lost, stats, doctor] = await Promise.all([run("workers", "--lost"), json("stats"), json("doctor")]);
  expect(lost.stdout).toMatch(new RegExp(`web-1:7 .* gone +1 +${id}`));
  expect(stats.problems.map(({ kind }) => kind)).toEqual(["unserved", "lost"]);
  expect(doctor.filter(({ check }) => check === "workers" || check === "jobs").map(({ level }) => level)).toEqual([
    "warning",
    "note",
  ]);
});

test("a schedule is paused, run and resumed, and shows its runs in its own zone", async () => {
  const { client, json, run } = await setUp();
  const job = defineJob({ name: "report", run: () => Promise.reject(new PermanentError(`No data ${hostile}`)) });
  await client.schedules.set({ name: "nightly", cron: "30 2 1 7 *", timezone: "Asia/Tokyo", job });
  await json("schedules", "pause", "nightly");
  await json("schedules", "run-now", "nightly");
  await client.drain({ jobs: [job] });
  expect((await run("schedules")).stdout).toMatch(/nightly .* failed +paused/);
  await json("schedules", "resume", "nightly");
  const [show, missing] = await Promise.all([run("schedules", "show", "nightly"), run("schedules", "pause", "other")]);
  expect(show.stdout).toMatch(/Next +\d{4}-07-01 02:30:00 .*\(by hand\) +failed .*PermanentError: No data/s);
  expect(show.stdout).not.toMatch(controls);
  expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining('There is no schedule "other"') });
});
