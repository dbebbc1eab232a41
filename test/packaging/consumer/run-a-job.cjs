const assert = require("node:assert/strict");

module.exports = async function runAJob({ createClient, defineJob }, backend) {
  const double = defineJob({ name: "double", strand: "one", keepCompleted: true, run: ({ n }) => n * 2 });
  const client = createClient({ backend });
  await client.migrate();
  const { id } = await client.enqueue(double, { n: 21 });
  await client.startWorker({ jobs: [double] });
  const { state, result } = await client.jobs.wait(id, { timeout: "60s" });
  await client.close();
  assert.deepEqual({ state, result }, { state: "completed", result: 42 });
  console.log("ran");
};
