import { defineJob, definePipeline } from "@strandwork/core";
import { addEffect, inOwnTransaction } from "./effects.js";
import { defineOrders } from "./orders.js";
import { now, sleep } from "./time.js";

/**
 * The jobs of the load. Each payload has a serial number `n`, and may say how long to take (`ms`) and how many
 * attempts to fail (`fails`). A producer, which calls no handler, needs no `host`.
 */
export function defineJobs(host) {
  const job = (name, work, options) =>
    defineJob({
      name,
      backoff: 20,
      ...options,
      async run(payload, ctx) {
        const token = host.tokens.get(ctx.id);
        const { n, part } = Array.isArray(payload) ? { n: payload[0].n } : (payload.payload ?? payload);
        host.record({ type: "started", at: now(), id: ctx.id, token, name, n, part });
        // A run that has logged stores its lines before its outcome.
        if (n % 25 === 0) ctx.log("Started", { token });
        const result = await work(payload, ctx, token);
        host.record({ type: "returned", id: ctx.id, token });
        return result;
      },
    });

  function failIfAsked({ fails = 0 }, ctx) {
    if (ctx.attempt <= fails) throw new Error("Failing as asked");
  }

  /** It never looks at its signal, so after a freeze it tries to complete a job that it has lost. */
  const plain = job("plain", async (payload, ctx, token) => {
    if (payload.ms) {
      await sleep(payload.ms);
      await ctx.progress(token);
    }
    failIfAsked(payload, ctx);
    return token;
  });

  /** It records the moments at which its signal vouches for its claim. */
  const keyed = job("keyed", async (payload, ctx, token) => {
    const vouch = () => {
      const at = now();
      ctx.signal.throwIfAborted();
      host.record({ type: "alive", at, id: ctx.id, token });
    };
    vouch();
    host.reach("handler");
    for (let left = payload.ms ?? 0; left > 0; left -= 20) {
      await sleep(Math.min(left, 20));
      vouch();
    }
    failIfAsked(payload, ctx);
    return token;
  });

  const receipt = job("receipt", () => {});

  const payment = job("payment", (payload, ctx, token) =>
    ctx.transaction(async (tx) => {
      await addEffect(host.url, tx, payload.n, token);
      await ctx.client.enqueue(receipt, { n: payload.n }, { tx });
      host.reach("transaction");
      failIfAsked(payload, ctx);
      return token;
    }),
  );

  /** It never looks at its signal, and completes in a transaction that the queue knows nothing of. */
  const transfer = job(
    "transfer",
    (payload, ctx, token) =>
      inOwnTransaction(host.url, async (tx) => {
        await addEffect(host.url, tx, payload.n, token);
        host.reach("before completeIn");
        await ctx.completeIn(tx, token);
        host.reach("after completeIn");
      }),
    // Nothing else would end a wait on a connection that has gone silent.
    { timeout: "10s" },
  );

  const poison = job("poison", () => process.kill(process.pid, "SIGKILL"));

  const split = job("split", ({ n, width }) => Array.from({ length: width }, (_, part) => ({ n, part })));
  const square = job("square", ({ n, part }) => ({ n, square: part * part }));
  const gather = job("gather", (results) => results.map((result) => result.square));
  const squares = definePipeline("squares").start(split).expand(square).collapse(gather);

  const orders = defineOrders(host, job);

  return { jobs: { plain, keyed, payment, transfer, receipt, poison, ...orders }, squares };
}
