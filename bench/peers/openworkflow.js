import { OpenWorkflow } from "openworkflow";
import { BackendPostgres } from "openworkflow/postgres";
import pg from "pg";
import { fiveSteps, inLoops } from "../lib/five-steps.js";

export async function open({ url, tuning }) {
  let handler, worker;
  const backend = await BackendPostgres.connect(url);
  const client = new OpenWorkflow({ backend });
  const flow = client.defineWorkflow({ name: "flow" }, ({ input, step }) =>
    fiveSteps((name, work) => step.run({ name }, work), input, handler),
  );
  const pool = new pg.Pool({ connectionString: url }).on("error", () => {});
  const unfinished = "SELECT count(*)::int AS n FROM openworkflow.workflow_runs WHERE status <> 'completed'";
  return {
    preload: (jobs) => inLoops(jobs, (job) => flow.run(job)),
    work(given) {
      handler = given;
      worker = client.newWorker(tuning);
      return worker.start();
    },
    unfinished: async () => (await pool.query(unfinished)).rows[0].n,
    async close() {
      await worker?.stop();
      await Promise.all([pool.end(), backend.stop()]);
    },
  };
}
