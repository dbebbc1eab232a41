import { PermanentError } from "@strandwork/core";
import { addEffect } from "./effects.js";
import { now } from "./time.js";

/**
 * A workflow with every kind of durable step. Each step's result is the token of the claim that did its work, and every
 * run records the results that it was given. A refund is an effect under `-n`. `job` makes a job whose runs are recorded.
 */
export function defineOrders(host, job) {
  const letter = job("letter", () => {}, { keepCompleted: true });

  const parcel = job("parcel", async ({ n }, ctx, token) => {
    await ctx.client.events.emit(`sent-${n}`, n);
    return token;
  });

  async function run({ n, doomed }, ctx, token) {
    const given = (step) => (result) => host.record({ type: "given", id: ctx.id, n, step, result });
    function work(step, point) {
      host.record({ type: "worked", at: now(), id: ctx.id, token, step });
      host.reach(point);
      return token;
    }
    async function pay(tx) {
      await addEffect(host.url, tx, n, token);
      return work("pay", "step's transaction");
    }
    const undo = (step, point) => (result) => {
      host.record({ type: "undid", at: now(), id: ctx.id, token, step, result });
      if (point) host.reach(point);
    };
    async function refund(result, tx) {
      await addEffect(host.url, tx, -n, token);
      undo("pay", "undo's transaction")(result);
    }
    await ctx.step("reserve", () => work("reserve", "step"), { undo: undo("reserve", "undo") }).then(given("reserve"));
    host.reach("gap between steps");
    await ctx.step("pay", pay, { transaction: true, undo: refund }).then(given("pay"));
    // The wait has no timeout, so an order that misses its event stays asleep.
    await Promise.all([
      ctx.call("send", parcel, { n }, { undo: undo("send") }).then(given("send")),
      ctx.waitForEvent(`sent-${n}`),
      ctx.sleep("rest", n % 200),
    ]);
    if (doomed) throw new PermanentError("Failing as asked");
    return token;
  }

  return { order: job("order", run, { deadLetter: letter }), parcel, letter };
}
