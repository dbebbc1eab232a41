import {
  type Client,
  defineJob,
  type EnqueueItem,
  type JobDefinition,
  type MiddlewareContext,
  type Worker,
} from "@strandwork/core";
import { expectTypeOf } from "vitest";
import { z } from "zod";

declare const client: Client;
declare const worker: Worker;

const email = defineJob({
  name: "email",
  schema: z.object({ to: z.string(), copies: z.number().default(1) }),
  strand: (payload) => payload.to,
  run: async (payload) => payload.copies,
});
const resize = defineJob({ name: "resize", run: (payload: { width: number }) => String(payload.width) });
const tick = defineJob({ name: "tick", run() {} });
const declared = defineJob<{ id: string }>({ name: "declared" });

expectTypeOf(email).toEqualTypeOf<
  JobDefinition<{ to: string; copies: number }, number, { to: string; copies?: number | undefined }>
>();
expectTypeOf(resize).toEqualTypeOf<JobDefinition<{ width: number }, string>>();
expectTypeOf(declared.withHandler(async (payload) => payload.id)).toEqualTypeOf<
  JobDefinition<{ id: string }, string>
>();
defineJob({ name: "context", run: (_, ctx) => void expectTypeOf(ctx.client).toEqualTypeOf<Client>() });
expectTypeOf<MiddlewareContext["client"]>().toEqualTypeOf<Client>();
// @ts-expect-error: the handler wants what the schema does not give
defineJob({ name: "bad", schema: z.string(), run: (payload: number) => payload });
// @ts-expect-error: a key is a string
defineJob({ name: "bad", schema: z.object({ id: z.number() }), strand: (payload) => payload.id });

client.enqueue(email, { to: "a" }, { delay: "5m" });
client.enqueue(tick);
// @ts-expect-error: the wrong type
client.enqueue(email, { to: 1 });
// @ts-expect-error: a missing field
client.enqueue(resize, {});
// @ts-expect-error: a missing payload
client.enqueue(declared);
// @ts-expect-error: an unknown option
client.enqueue(tick, undefined, { retries: 3 });
// @ts-expect-error: a key is computed only on the definition
client.enqueue(email, { to: "a" }, { strand: () => "key" });
// @ts-expect-error: the wrong type
client.enqueueSync(resize, { width: "1" });

client.enqueueMany([
  { job: email, payload: { to: "a" } },
  { job: resize, payload: { width: 1 }, options: { priority: 1 } },
  { job: tick },
]);
client.enqueueMany(["a", "b"].map((to) => ({ job: email, payload: { to } })));
declare const mixed: EnqueueItem<typeof email | typeof resize>[];
client.enqueueMany(mixed);
client.enqueueMany([
  { job: email, payload: { to: "a" } },
  // @ts-expect-error: the payload of the item before
  { job: resize, payload: { to: "a" } },
]);
// @ts-expect-error: the wrong type, in an array of unknown length
client.enqueueMany([1, 2].map((to) => ({ job: email, payload: { to } })));
// @ts-expect-error: a missing payload
client.enqueueMany([{ job: email }]);

const result = await client.enqueue(tick);
if (result.outcome === "rejected") expectTypeOf(result.id).toBeNull();
else expectTypeOf(result.id).toBeString();

client.startWorker({ jobs: [email, resize, tick] });
worker.on("retrying", (event) => expectTypeOf(event.delay).toBeNumber());
// @ts-expect-error: an unknown event
worker.on("done", () => {});

defineJob({
  name: "steps",
  deadLetter: tick,
  async run(_: undefined, ctx) {
    expectTypeOf(await ctx.step("date", async () => new Date())).toEqualTypeOf<Date>();
    expectTypeOf(await ctx.step("count", (tx: { count: number }) => tx.count, { transaction: true })).toBeNumber();
    expectTypeOf(await ctx.waitForEvent<string>("key")).toEqualTypeOf<{ payload: string } | null>();
    expectTypeOf(await ctx.call("email", email, { to: "a" }, { priority: 1 })).toBeNumber();
    await ctx.call("tick", tick);
    // @ts-expect-error: the wrong type
    await ctx.call("resize", resize, { width: "1" });
    // @ts-expect-error: only a step with a transaction is given one
    await ctx.step("count", (tx: { count: number }) => tx.count);
  },
});
