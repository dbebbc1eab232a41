// Uses the queue under OpenTelemetry's instrumentation of the driver, which must be set up before the driver is loaded.
import { createRequire } from "node:module";
import { MySQL2Instrumentation } from "@opentelemetry/instrumentation-mysql2";
import { PgInstrumentation } from "@opentelemetry/instrumentation-pg";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";

const [url, options] = process.argv.slice(2);
const onPostgres = url.startsWith("postgres");
const exporter = new InMemorySpanExporter();
new (onPostgres ? PgInstrumentation : MySQL2Instrumentation)(JSON.parse(options)).setTracerProvider(
  new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }),
);
const driver = createRequire(import.meta.url)(onPostgres ? "pg" : "mysql2");
const { createClient, defineJob } = await import("@strandwork/core");
const adapter = onPostgres
  ? (await import("@strandwork/adapter-postgres")).postgres
  : (await import("@strandwork/adapter-mysql")).mysql;

const pool = onPostgres ? new driver.Pool({ connectionString: url }) : driver.createPool(url).promise();
const client = createClient({ backend: adapter({ pool }) });
await client.migrate();
await pool.query("create table credits (id int)");

const credit = defineJob({
  name: "credit",
  keepCompleted: true,
  run: (id, ctx) =>
    ctx.transaction(async (tx) => {
      for (const text of ["begin", `insert into credits values (${id})`, "commit"]) await tx.query(text);
      await ctx.client.enqueue(defineJob({ name: "receipt" }), id, { tx });
    }),
});

const tx = await (onPostgres ? pool.connect() : pool.getConnection());
await tx.query("begin");
await client.enqueue(credit, 0, { tx });
const [, late] = await Promise.allSettled([tx.query("rollback"), client.enqueue(credit, 0, { tx })]);
await tx.query("begin");
const jobs = [await client.enqueue(credit, 1, { tx }), await client.enqueue(credit, 2, { tx, singleton: "a" })];
await tx.query("commit");
tx.release();
jobs.push(await client.enqueue(credit, 3));

await client.startWorker({ jobs: [credit] });
for (const { id } of jobs) await client.jobs.wait(id);
const answer = await pool.query("select id from credits order by id");
console.log(
  JSON.stringify({
    late: late.reason?.name,
    credits: (answer.rows ?? answer[0]).map(({ id }) => id),
    receipts: await client.jobs.count({ name: "receipt" }),
    traced: exporter
      .getFinishedSpans()
      .some(({ attributes }) => /strandwork_enqueue/.test(attributes["db.query.text"])),
  }),
);
await client.close();
await pool.end();
