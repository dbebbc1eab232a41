import { sqlite } from "@strandwork/adapter-sqlite";
import { defineJob } from "@strandwork/core";
import { expect, test } from "vitest";
import { migrated, on, storeFor } from "../../../test/adapters/support.js";

test.for(on("sqlite"))("enqueueSync without tx joins a synchronous ctx.transaction", async (database) => {
  const client = await migrated(sqlite((await storeFor(database)).options));
  const receipt = defineJob({ name: "receipt" });
  const credit = defineJob({
    name: "credit",
    backoff: 0,
    run: (_, ctx) =>
      ctx.transaction(() => {
        client.enqueueSync(receipt, ctx.attempt);
        if (ctx.attempt === 1) throw new Error("Rolled back");
      }),
  });
  await client.enqueue(credit);
  await client.drain({ jobs: [credit] });
  expect(await client.jobs.list()).toMatchObject([{ name: "receipt", payload: 2 }]);
});
