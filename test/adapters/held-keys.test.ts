import { describe, expect, onTestFinished, test } from "vitest";
import { libraries } from "./libraries.js";
import { migrated, note, servers, storeFor } from "./support.js";

const kinds = {
  singleton: (key) => ({ singleton: key }),
  "enqueue limit": (key) => ({ concurrency: { key, totalLimit: 1 } }),
};

describe.for(servers)("on $name, while producers wait for keys that a transaction holds", (database) => {
  // Those that wait give up after 30 s, so they can succeed only if the others did not queue behind them.
  test.for(Object.keys(kinds))("other keys are served: %s", async (kind) => {
    const store = await storeFor(database);
    const client = await migrated(store.backend());
    const [long, short] = await Promise.all([1, 2].map(() => libraries[database.name].knex(store.url)));
    onTestFinished(() => Promise.all([long.close(), short.close()]));
    const held = Array.from({ length: 200 }, (_, i) => kinds[kind](`held ${i}`));
    const put = (options) => client.enqueue(note, 1, options).then(({ outcome }) => outcome);
    const secondOutcome = kind === "singleton" ? "updated" : "rejected";

    const { waiting } = await long.transaction(async (tx) => {
      await client.enqueueMany(
        held.map((options) => ({ job: note, payload: 1, options })),
        { tx },
      );
      const waiting = Promise.all(held.map(put));
      for (let i = 0; i < 5; i++) expect(await put(kinds[kind](`free ${i}`))).toBe("inserted");
      await client.schedules.set({ name: "nightly", job: note, cron: "0 3 * * *" });
      const { briefly } = await short.transaction(async (tx) => {
        await put({ ...kinds[kind]("brief"), tx });
        const briefly = put(kinds[kind]("brief"));
        await put(kinds[kind]("after it"));
        return { briefly };
      });
      expect(await briefly).toBe(secondOutcome);
      return { waiting };
    });
    expect(new Set(await waiting)).toEqual(new Set([secondOutcome]));
  });
});
