import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { migrated, note, on, storeFor, until } from "./support.js";

test.for(on("postgres"))(
  "$name: a worker that freezes after any statement of ctx.completeIn does not keep its job",
  async (database) => {
    const store = await storeFor(database);
    const client = await migrated(store.backend());
    const { backend } = client;
    for (let allowed = 1, finished = false; !finished; allowed++) {
      const { id } = await client.enqueue(note, 0, { queue: `queue ${allowed}` });
      const request = { owner: "frozen", queues: [`queue ${allowed}`], names: ["note"], limit: 1 };
      const [{ token }] = await backend.getAndLockNextAvailable(request);
      const connection = await new pg.Client(store.url).on("error", () => {}).connect();
      onTestFinished(() => connection.end());
      await connection.query("begin");
      finished = await new Promise((resolve, reject) => {
        let sent = 0;
        const query = (text, values) =>
          sent++ < allowed ? connection.query(text, values) : new Promise(() => resolve(false));
        const outcome = { id, token, kind: "complete", keep: true };
        Promise.resolve(backend.settleIn(outcome, { query }, 500)).then(() => resolve(true), reject);
      });
      await until(async () => {
        await backend.recover([]);
        expect(await client.jobs.get(id)).toMatchObject({ state: "ready", crashes: 1 });
      });
    }
  },
);
