import assert from "node:assert/strict";
import type { Case } from "../../case.js";
import { add, claimOne, failure, fill, hour, workerDetails } from "../tools.js";

export const diagnosisCases: Case[] = [
  {
    promise: "lost",
    name: "the diagnosis names jobs that lack a worker, a strand whose head backs off, and limits that stop nothing",
    async run(t) {
      const { client, backend } = t;
      const found = async () => (await client.diagnose()).map(({ kind, message, level, ...about }) => [kind, about]);
      assert.deepEqual(await found(), []);
      await fill(t, 5, { strand: "account" });
      const { id, token } = await claimOne(t);
      await backend.settle([{ id, token, kind: "retry", error: failure, delay: hour }]);
      await add(t, { queue: "mail", concurrency: { key: "smtp", performLimit: 1 } });
      await backend.heartbeat("worker", hour, workerDetails);
      for (const key of ["account", "smtp "]) await client.limits.set(key, 0);
      await t.admit();
      assert.deepEqual(await found(), [
        ["unserved", { queue: "mail", name: "job" }],
        ["unusedLimit", { key: "account" }],
        ["unusedLimit", { key: "smtp " }],
        ["blocked", { jobId: id }],
        ["retrying", { name: "job" }],
      ]);
      await client.limits.set("smtp", 0);
      assert.ok((await client.diagnose()).some(({ kind, key }) => kind === "stopped" && key === "smtp"));
    },
  },
];
