import assert from "node:assert/strict";
import type { Case } from "../../case.js";
import { hour, untilState } from "../tools.js";
import { assertSwept, flow, start } from "./support.js";

const waiter = flow(async ({ timeout }: { timeout?: string }, ctx) => ctx.waitForEvent("paid", { timeout }));

export const replacedEventCases: Case[] = [
  {
    promise: "lost",
    name: "a job gets the event that came in time for it, however often the key is emitted before the job runs",
    needs: ["advance"],
    async run(t) {
      const { client } = t;
      async function waitAndHold(timeout?: string) {
        const id = await start(t, waiter, { timeout });
        await client.drain({ jobs: [waiter] });
        await client.jobs.hold({ ids: [id] });
        return id;
      }
      async function emitAndOutlive(payload: unknown) {
        assert.equal(await client.events.emit("paid", payload, { keep: "1m" }), true);
        await t.advance(25 * hour);
        await t.admit();
        await t.backend.prune();
      }
      const large = "x".repeat(700_000);
      const ids = [await waitAndHold("1h"), await waitAndHold()];
      await emitAndOutlive(large);
      await emitAndOutlive("for nobody");
      ids.push(await waitAndHold("1h"));
      await emitAndOutlive(3);
      ids.push(await waitAndHold());
      await emitAndOutlive(4);
      await client.events.emit("paid", 5);
      assert.equal((await client.events.get("paid"))?.payload, 5);
      await t.backend.prune();
      const kept = await t.backend.steps.replacedEvents(["paid"], 0, 0);
      const next = await t.backend.steps.replacedEvents(["paid"], kept?.[0]?.expiresAt as number, Infinity);
      assert.equal(next?.[0]?.payload, "3", "an event that no job waits for is not kept");

      await client.jobs.unhold({ all: true });
      ids.push(await start(t, waiter, {}));
      await t.worker({ jobs: [waiter] });
      const results = [];
      for (const id of ids) results.push((await untilState(t, id, "completed")).result);
      assert.deepEqual(
        results,
        [large, large, 3, 4, 5].map((payload) => ({ payload })),
      );
      await assertSwept(t);
    },
  },
];
