import { createClient, defineJob, definePipeline } from "@strandwork/core";
import mysql from "mysql2/promise";
import pg from "pg";
import { expect, test, vi } from "vitest";
import { databases, freshStore } from "./support/databases.js";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

async function holdPipelineRow({ name }, url, id) {
  const connection = name === "postgres" ? await new pg.Client(url).connect() : await mysql.createConnection(url);
  const table = name === "postgres" ? "strandwork.pipelines_v3" : "strandwork_pipelines_v3";
  await connection.query("BEGIN");
  const result = await connection.query(`SELECT status FROM ${table} WHERE id = ${id} FOR UPDATE`);
  return { rows: result.rows ?? result[0], release: () => connection.end() };
}

// SQLite has no row locks.
test.for(databases.filter(({ name }) => name !== "sqlite"))(
  "on $name, a run under way is claimed and settled while another connection holds its pipeline's row",
  async (database, { onTestFinished }) => {
    const store = await freshStore(database);
    onTestFinished(() => store.destroy());
    const client = createClient({ backend: store.backend() });
    onTestFinished(() => client.close());
    await client.migrate();

    let proceed: () => void;
    const held = new Promise((resolve) => {
      proceed = resolve;
    });
    onTestFinished(() => proceed());
    const flaky = (n, { attempt }) => (attempt === 1 ? Promise.reject(new Error("once")) : n * 2);
    const pipeline = definePipeline("rows")
      .start(defineJob({ name: "list", run: () => held.then(() => [1, 2, 3]) }))
      .expand(defineJob({ name: "flaky", backoff: 0, run: flaky }))
      .chain(defineJob({ name: "fenced", run: (n, { transaction }) => transaction(() => n + 1) }))
      .collapse(defineJob({ name: "join", run: (all) => all.join() }));
    const plain = defineJob({ name: "plain", strand: "strand", keepCompleted: true, run() {} });
    const errors = [];
    const worker = await client.startWorker({ pipelines: [pipeline], jobs: [plain], pollInterval: 25 });
    worker.on("error", ({ error }) => errors.push(error));
    const { id } = await client.pipelines.start(pipeline);
    await eventually(async () => expect((await client.pipelines.get(id)).status).toBe("in_progress"));

    const lock = await holdPipelineRow(database, store.url, id);
    try {
      expect(lock.rows).toHaveLength(1);
      proceed();
      await eventually(async () => {
        const { steps } = await client.pipelines.get(id);
        expect(steps.map(({ counts }) => counts.completed)).toEqual([1, 3, 3, 1]);
      });
      // Only the run's end needs the row, and admission goes on with other work while it cannot have it.
      const other = await client.enqueue(plain);
      expect((await client.jobs.wait(other.id, { timeout: "30s" })).state).toBe("completed");
      expect((await client.pipelines.get(id)).status).toBe("in_progress");
    } finally {
      await lock.release();
    }
    expect(await client.pipelines.wait(id, { timeout: "30s" })).toMatchObject({ status: "completed", output: "3,5,7" });
    expect(errors).toEqual([]);
  },
);
