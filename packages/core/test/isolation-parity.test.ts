import { inspect } from "node:util";
import { defineJob, definePipeline, PermanentError } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import * as handlers from "./isolated/parity.js";

const module = new URL("isolated/parity.js", import.meta.url);
const ordinary = (name, options) => defineJob({ name, run: Reflect.get(handlers, name), backoff: "1h", ...options });
const withoutStacks = (errors) => errors.map(({ name, message, code, fields }) => ({ name, message, code, fields }));

/** Runs a job for each payload, and gives what is stored of each. */
async function outcomes(job, payloads, options) {
  const { client, drain } = createTestClient();
  const results = await client.enqueueMany(payloads.map((payload) => ({ job, payload })));
  await drain({ jobs: [job], concurrency: 1, ...options });
  return Promise.all(
    results.map(async ({ id }) => {
      const { state, result, progress, errors = [] } = (await client.jobs.get(id)) ?? { state: "gone" };
      const logs = (await client.jobs.logs(id)).map(({ message, fields }) => ({ message, fields }));
      return { state, result, progress, errors: withoutStacks(errors), logs };
    }),
  );
}

describe.each(["thread", "process"])("as for an ordinary handler, in a %s", (kind) => {
  const isolated = (name, options, more) =>
    defineJob({ name, isolate: { module, export: name, kind, ...more }, backoff: "1h", ...options });

  async function alike(name, payloads, options) {
    const expected = await outcomes(ordinary(name, options), payloads);
    expect(await outcomes(isolated(name, options), payloads)).toEqual(expected);
    return expected;
  }

  test("a payload has the built-in types that its schema made", async () => {
    const schema = z.null().transform(handlers.builtIns);
    const [{ result }] = await alike("show", [null], { schema, keepCompleted: true });
    expect(result).toContain("https://example.com/a?b=1");
  });

  test("an instance in a payload is made by the module's schema, or refused by its path", async () => {
    const options = { schema: handlers.priced, keepCompleted: true };
    const [made] = await outcomes(isolated("charge", options, { schema: "priced" }), [{ price: 250 }]);
    expect(made).toMatchObject({ state: "completed", result: 250 });
    const [refused] = await outcomes(isolated("charge", options), [{ price: 250 }]);
    expect(refused.state).toBe("failed");
    expect(refused.errors[0].message).toMatch(/payload\.price: a Money .* isolate\.schema/);
    await expect(outcomes(isolated("charge", options, { schema: "charge" }), [])).rejects.toThrow(
      'no schema as its "charge" export',
    );
  });

  test("a result is stored or refused if it is kept, and may be anything if it is not", async () => {
    const kept = await alike("give", handlers.valueNames, { keepCompleted: true });
    expect(new Set(kept.map(({ state }) => state))).toEqual(new Set(["completed", "failed"]));
    const unkept = await alike("give", handlers.valueNames);
    expect(new Set(unkept.map(({ state }) => state))).toEqual(new Set(["gone"]));
  });

  test("a middleware gets a result as it was, and reading one that could not cross fails the job once", async () => {
    const middleware = [async (_, next) => inspect({ ...(await next()) })];
    const job = isolated("give", { keepCompleted: true });
    const [copied, missing] = await outcomes(job, ["url", "instance"], { middleware });
    expect(copied.result).toBe(inspect(handlers.give("url")));
    expect(missing).toMatchObject({ state: "failed", errors: [{ message: expect.stringContaining("result[0]") }] });
  });

  test("progress and log fields are stored or refused", async () => {
    const ended = await alike("report", handlers.valueNames, { keepCompleted: true });
    expect(ended[0].progress).toEqual({ at: new Date(5), $date: "text" });
    expect(ended[1].result).toMatch(/progress\.link: a URL/);
  });

  test("errors are stored and retried", async () => {
    const [declined, ...others] = await alike("raise", handlers.errorNames);
    expect(declined).toMatchObject({ state: "failed", errors: [{ name: "Declined", code: "card_declined" }] });
    expect(new Set(others.map(({ state }) => state))).toEqual(new Set(["scheduled"]));
  });

  test("a hook sees an error's base class, fields and getters", async () => {
    const thrown = [];
    await outcomes(isolated("raise", { onFailure: (error) => thrown.push(error) }), ["declined", "limited"]);
    const [declined, limited] = thrown;
    expect([declined instanceof PermanentError, limited instanceof RangeError]).toEqual([true, true]);
    expect(declined.decline).toEqual({ reason: "funds", at: new Date(5) });
    expect([limited.code, limited.price.cents, limited.headers.get("retry-after")]).toEqual(["E_LIMIT", 5, "7"]);
  });

  test("a pipeline's elements and streamed results cross, however many they are", async () => {
    async function ends(define) {
      const { client, drain } = createTestClient();
      const each = defineJob({ name: "each", run: ({ at }) => at });
      const pipeline = definePipeline("rows")
        .start(define("list"))
        .expand(each)
        .collapse(define("sum"), { stream: true });
      const ids = [];
      for (const how of ["few", "large", "generator", "broken", "unstorable", "notArrays"]) {
        ids.push((await client.pipelines.start(pipeline, how)).id);
      }
      await drain({ pipelines: [pipeline], concurrency: 1 });
      const ended = await Promise.all(ids.map((id) => client.pipelines.get(id)));
      return ended.map(({ status, output, reason }) => ({ status, output, why: reason }));
    }
    const expected = await ends(ordinary);
    expect(expected.map(({ output, why }) => output ?? why)).toEqual([
      ...[3, 66, 6],
      ...["Halfway", "result[1]", "must return an array"].map((text) => expect.stringContaining(text)),
    ]);
    expect(await ends(isolated)).toEqual(expected);
  });
});
