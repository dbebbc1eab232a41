import { defineJob } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";
import { expect, test } from "vitest";

test.for(["thread", "process"])("a %s runs a TypeScript module", async (kind) => {
  const { client, drain } = createTestClient();
  const module = new URL("isolated/typed.ts", import.meta.url);
  const job = defineJob({ name: "typed", keepCompleted: true, isolate: { module, kind } });
  const { id } = await client.enqueue(job, 41);
  await drain({ jobs: [job] });
  expect(await client.jobs.get(id)).toMatchObject({ result: 42 });
});
