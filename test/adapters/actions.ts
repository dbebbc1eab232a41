import { defineJob } from "@strandwork/core";
import { expect } from "vitest";
import { z } from "zod";
import { awkwardText } from "./support.js";

const reminder = defineJob({ name: "reminder", schema: z.string() });
const filter = { name: "reminder" };

/** `transaction(work)` calls `work` with a function that gives the `tx`. */
export async function expectActionsToJoin(client, transaction) {
  const { jobs } = client;
  const { id } = await client.enqueue(reminder, "old", { singleton: awkwardText, delay: "1h" });
  const stored = async () => (await jobs.list(filter)).map(({ payload, state }) => [payload, state]).sort();
  async function act(tx) {
    await client.enqueue(reminder, "new", { tx: tx(), delay: "1h" });
    await jobs.update(id, { payload: awkwardText }, { tx: tx() });
    const counts = [];
    for (const action of ["hold", "unhold", "runNow", "cancel", "retry"])
      counts.push(await jobs[action](filter, { tx: tx() }));
    expect(counts).toEqual([2, 2, 2, 2, 2]);
    expect(await jobs.cancel({ ids: [id] }, { tx: tx() })).toBe(1);
  }
  const regret = new Error("changed my mind");
  await expect(transaction((tx) => act(tx).then(() => Promise.reject(regret)))).rejects.toBe(regret);
  expect(await stored()).toEqual([["old", "scheduled"]]);
  await transaction(act);
  expect(await stored()).toEqual([
    ["new", "ready"],
    [awkwardText, "cancelled"],
  ]);
  expect(await transaction((tx) => jobs.destroy(filter, { tx: tx() }))).toBe(2);
  expect(await stored()).toEqual([]);
}

/** MySQL tells of the other's row by an error, which has to come through the library and leave the transaction usable. */
export async function expectOthersEnqueuePassedOver(client, transaction, another) {
  await another(async (theirs) => {
    await client.enqueue(reminder, "theirs", { tx: theirs() });
    const held = transaction(async (tx) => {
      await client.enqueue(reminder, "ours", { tx: tx() });
      return client.jobs.hold(filter, { tx: tx() });
    });
    expect(await held).toBe(1);
  });
  expect(await client.jobs.list({ ...filter, state: "held" })).toMatchObject([{ payload: "ours" }]);
  expect(await client.jobs.destroy(filter)).toBe(2);
}
