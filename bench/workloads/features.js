import { featureOptions } from "../lib/features.js";
import { now, perSecond, timed } from "../lib/numbers.js";
import { connect } from "../lib/session.js";
import { Database } from "../peers/sqlite.js";

const inLoops = (count, loop) => Promise.all(Array.from({ length: count }, loop));

/** Fifty callers each await single enqueues, and then one worker runs the jobs. */
const feature = (name) => ({
  feature: name,
  runs: 3,
  async run(bench) {
    const { client } = bench.queue;
    const count = bench.size(30_000);
    const ms = await timed(() =>
      inLoops(50, async () => {
        while (bench.total < count) await bench.queue.enqueue(bench.job());
      }),
    );
    await bench.store.analyze();
    const worker = await bench.spawn({ events: true });
    bench.work();
    let drain = await bench.storedRate([worker]);
    if (name === "one-step") {
      // A pipeline ends after its last step does.
      while ((await client.pipelines.list({ status: "in_progress" }, { limit: 1 })).length) await bench.pause(5);
      drain = perSecond(count, now() - worker.progress.firstAt);
    }
    if (name === "kept") bench.bystanders = count;
    return { enqueue: perSecond(count, ms), drain };
  },
});

/** Transactions of one write each, with no queue, on as many connections as `ctx.transaction` may use. */
async function bareTransactions({ context, store }, count) {
  await store.query("CREATE TABLE bare (n integer)");
  const statements = ["BEGIN", "INSERT INTO bare VALUES (1)", "COMMIT"];
  if (context.database === "sqlite") {
    const database = new Database(store.url);
    database.pragma("synchronous = full");
    const prepared = statements.map((text) => database.prepare(text));
    const ms = await timed(() => {
      for (let i = 0; i < count; i++) for (const statement of prepared) statement.run();
    });
    database.close();
    return perSecond(count, ms);
  }
  const sessions = await inLoops(5, () => connect(store.url));
  let left = count;
  const ms = await timed(() =>
    inLoops(5, async (_, i) => {
      while (left-- > 0) for (const text of statements) await sessions[i].query(text);
    }),
  );
  await Promise.all(sessions.map((session) => session.end()));
  return perSecond(count, ms);
}

export const features = {
  ...Object.fromEntries(Object.keys(featureOptions).map((name) => [name, feature(name)])),

  transaction: {
    feature: "transaction",
    runs: 3,
    async run(bench) {
      const count = bench.size(5000);
      const bare = await bareTransactions(bench, count);
      await bench.load(count);
      const worker = await bench.spawn({ events: true });
      bench.work();
      return { bare, drain: await bench.storedRate([worker]) };
    },
  },
};
