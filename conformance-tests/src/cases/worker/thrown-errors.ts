import assert from "node:assert/strict";
import { type DeadLetter, defineJob, PermanentError, type StepError } from "@strandwork/core";
import type { Case } from "../../case.js";
import { add, assertBetween, assertFields, job, untilState } from "../tools.js";

const fields = { status: 402, retryAt: new Date(5), card: { brand: "visa", checks: [true, null, "🙂"] } };

class Declined extends PermanentError {
  override name = "Declined";
  override readonly code = "card_declined";
}

const decline = () => Promise.reject(Object.assign(new Declined("No funds"), fields));

export const thrownErrorCases: Case[] = [
  {
    promise: "same",
    name: "a subclass of PermanentError with its own code and name gets one try, in a handler and in a batch",
    async run(t) {
      const thrown = defineJob({ name: "thrown", batch: { size: 5 }, runBatch: decline });
      const said = defineJob({ name: "said", batch: { size: 5 }, runBatch: ([item]) => decline().catch(item?.fail) });
      const jobs = [job.withHandler(decline), thrown, said];
      await t.worker({ jobs });
      for (const one of jobs) {
        const { id } = await t.client.enqueue(one, 0, { backoff: 0 });
        const { errors, history } = await untilState(t, id as string, "failed");
        assert.equal(errors.length, 1);
        assertFields(errors[0], { name: "Declined", code: "card_declined", fields });
        assertFields(history[0]?.error, { fields });
      }
    },
  },
  {
    promise: "same",
    name: "an error keeps its code and fields through a step, a child, a replay, a dead letter and a hook",
    async run(t) {
      const seen: unknown[] = [];
      const note = (error: unknown) => {
        const { name, code, status, retryAt, card } = error as StepError;
        seen.push({ name, code, status, retryAt, card });
      };
      let tries = 0;
      const alert = defineJob({ name: "alert", run: ({ error }: DeadLetter) => note({ ...error, ...error.fields }) });
      const child = defineJob({ name: "child", run: (_, ctx) => ctx.step("charge", () => ++tries && decline()) });
      const parent = defineJob({
        name: "job",
        deadLetter: alert,
        onPermanentFailure: note,
        async run(_, ctx) {
          await ctx.step("charge", () => ++tries && decline()).catch(note);
          await ctx.call("child", child);
        },
      });
      await add(t, { backoff: 0 });
      await t.worker({ jobs: [parent, child, alert] });
      await t.until("both runs, the hook and the dead letter have seen it", () => seen.length === 4);
      assert.deepEqual(seen, Array(4).fill({ name: "Declined", code: "card_declined", ...fields }));
      assert.equal(tries, 2);
    },
  },
  {
    promise: "same",
    name: "a step's error keeps a code that is a number",
    async run(t) {
      const id = await add(t, { maxAttempts: 1, keepCompleted: true });
      const insert = () => Promise.reject(Object.assign(new Error("Duplicate"), { code: 11000 }));
      await t.worker({ jobs: [job.withHandler((_, ctx) => ctx.step("insert", insert).catch(({ code }) => code))] });
      assert.equal((await untilState(t, id, "completed")).result, 11000);
    },
  },
  {
    promise: "lost",
    name: "an error's fields are stored within bounds, and without credentials",
    async run(t) {
      const cycle: Record<string, unknown> = {};
      for (const name of "abcdefgh") cycle[name] = cycle;
      const request = { headers: { Authorization: "hunter2" }, data: "hunter2" };
      const members = {
        vast: "x".repeat(5_000_000),
        many: Array(1_000_000).fill(1),
        config: request,
        response: { status: 401, request, headers: { "set-cookie": "hunter2" }, data: { accessToken: "hunter2" } },
        url: "https://me:hunter2@example.com/?page=2&api_key=hunter2",
        socket: new Map([["key", "hunter2"]]),
        "nul\0": "a\0\ud800",
        cycle,
      };
      const thrown = [Object.assign(new Error("Refused"), members), members, new Error("Refused", { cause: members })];
      await t.worker({ jobs: [job.withHandler((i) => Promise.reject(thrown[Number(i)]))] });
      for (const i of thrown.keys()) {
        const { errors } = await untilState(t, await add(t, { maxAttempts: 1 }, i), "failed");
        assert.doesNotMatch(JSON.stringify(errors), /hunter2/);
        assertBetween(1, JSON.stringify(errors).length, 12_000, "The size of the stored error");
        if (i > 0) continue;
        assertFields(errors[0]?.fields, {
          response: { status: 401, data: {} },
          url: "https://me:***@example.com/?page=2&api_key=***",
        });
      }
    },
  },
];
