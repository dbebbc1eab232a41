import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { onePerAdapter } from "../../../test/support/databases.js";
import { gated } from "./fixtures/app.js";
import { app, setUp, strandwork, until } from "./support.js";

describe.each(onePerAdapter)("$name", (database) => {
  test("from an empty database to a finished job, under a schema or prefix of the user's", async () => {
    const { env, start } = await setUp(database, { migrate: false });
    const [flag, variable] =
      database.name === "postgres" ? ["--schema", "STRANDWORK_SCHEMA"] : ["--table-prefix", "STRANDWORK_TABLE_PREFIX"];
    const run = (args, input?) => strandwork(args, { env: { ...env, [variable]: "other_" }, input });

    expect(await strandwork(["migrate", flag, "other_"], { env })).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Migrated from version 0 to \d+/),
    });
    expect(await strandwork(["stats"], { env })).toMatchObject({ code: 1, stderr: expect.stringContaining("migrate") });
    expect((await run(["enqueue", "echo", "-c", app, "-f", "-"], '"a"\n"b"\n')).stdout).toBe("Enqueued 2 jobs.\n");

    const doctor = await run(["doctor", "--json"]);
    expect(doctor.code).toBe(0);
    expect(JSON.parse(doctor.stdout)).toContainEqual({
      check: "workers",
      level: "warning",
      message: 'No live worker takes "echo" from queue "default": 2 jobs waiting.',
    });

    const worker = start("work", app, flag, "other_", "--log-level", "debug");
    await worker.says("Job completed", 2);
    worker.child.kill("SIGTERM");
    expect(await worker.ended).toMatchObject({ code: 0, stderr: "" });
    expect(JSON.parse((await run(["stats", "--json"])).stdout)).toMatchObject({
      jobs: { completed: 2, ready: 0 },
      lastHour: { completed: 2 },
      problems: [],
    });
  });

  test("a supervisor gives a killed child's job to another long before the lease ends", async () => {
    const { client, folder, start } = await setUp(database);
    const gate = join(folder, "gate");
    const pids = async () => (await readFile(`${gate}.pids`, "utf8").catch(() => "")).split("\n").filter(Boolean);
    const { id } = await client.enqueue(gated, gate);
    const supervisor = start("work", app, "--processes", "2", "--lease", "1h");

    await until(async () => (await pids()).length === 1);
    process.kill(Number((await pids())[0]), "SIGKILL");
    await until(async () => (await pids()).length === 2);
    await supervisor.says('status="SIGKILL" freed=1');
    await supervisor.says("Worker started", 3);

    supervisor.child.kill("SIGTERM");
    await supervisor.says("Stopping", 2);
    await writeFile(gate, "");
    expect((await supervisor.ended).code).toBe(0);
    expect(await client.jobs.get(id)).toMatchObject({ state: "completed", attempts: 1 });
    expect(await client.workers.list()).toEqual([]);
  });
});
