import { DBOS, DBOSClient } from "@dbos-inc/dbos-sdk";
import pg from "pg";
import { fiveSteps, inLoops } from "../lib/five-steps.js";

export async function open({ url, role, tuning }) {
  let handler;
  const step = (name, work) => DBOS.runStep(work, { name });
  DBOS.registerWorkflow((job) => fiveSteps(step, job, handler), { name: "flow" });
  DBOS.setConfig({ name: "bench", systemDatabaseUrl: url, logLevel: "error", applicationVersion: "1" });
  await DBOS.launch();
  // The producer has migrated, and must not also run the jobs.
  if (role === "producer") await DBOS.shutdown();
  const client = role === "producer" && (await DBOSClient.create({ systemDatabaseUrl: url }));
  const pool = new pg.Pool({ connectionString: url }).on("error", () => {});
  return {
    preload: (jobs) => inLoops(jobs, (job) => client.enqueue({ queueName: "jobs", workflowName: "flow" }, job)),
    async work(given) {
      handler = given;
      await DBOS.registerQueue("jobs", tuning);
    },
    unfinished: async () =>
      (await pool.query("SELECT count(*)::int AS n FROM dbos.workflow_status WHERE status <> 'SUCCESS'")).rows[0].n,
    close: () => Promise.all([pool.end(), client ? client.destroy() : DBOS.shutdown()]),
  };
}
