import { createClient, defineJob, UnavailableError, UnknownOutcomeError } from "@strandwork/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { databases, freshStore } from "../support/databases.js";
import { addEffect, createEffects, readEffects } from "./effects.js";
import { startProxy } from "./proxy.js";

const note = defineJob({ name: "note" });

// MySQL's settings are restored after an enqueue has returned, so that statement would shift the count at random.
const awaited = /^(?!.*set session wait_timeout = @)/s;

async function setUp(database) {
  const store = await freshStore(database);
  const proxy = await startProxy(store.url);
  const observer = createClient({ backend: store.backend() });
  // One connection, so that no handshake of another falls among the requests that are counted.
  const client = createClient({ backend: store.backend({ url: proxy.url, poolSize: 1 }) });
  onTestFinished(async () => {
    await Promise.all([client.close(), observer.close()]);
    await proxy.close();
    await store.destroy();
  });
  await observer.migrate();
  return { store, proxy, observer, client };
}

describe.each(databases.filter(({ name }) => name !== "sqlite"))("on $name", (database) => {
  test.each([
    ["a plain enqueue", () => ({})],
    ["a strand's enqueue", (tag) => ({ strand: tag })],
    ["a singleton's enqueue", (tag) => ({ singleton: tag })],
  ])("%s tells the truth and is never doubled, whichever reply is lost", async (_, keysFor) => {
    const { proxy, observer, client } = await setUp(database);
    const doubted = [];
    for (let skip = 0, struck = true; struck; skip++) {
      await client.enqueue(note, null, keysFor("warm"));
      const tag = `lost-${skip}`;
      const lost = proxy.lose("reply", { matching: awaited, skip });
      const answer = await client.enqueue(note, null, { tag, ...keysFor(tag) }).catch((error) => error);
      proxy.disarm();
      struck = await lost;

      const copies = await observer.jobs.count({ tag });
      if (answer instanceof UnknownOutcomeError) doubted.push(copies);
      else if (answer instanceof UnavailableError) expect(copies).toBe(0);
      else expect({ answer, copies }).toMatchObject({ answer: { outcome: "inserted" }, copies: 1 });
    }
    expect(Math.max(...doubted)).toBe(1);
  });

  test.each(["reply", "request"])("a payment is made once when its commit's %s is lost", async (what) => {
    const { store, proxy, observer, client: proxied } = await setUp(database);
    // Only the payment goes through the proxy, so the commit that is struck is no one else's.
    const client = createClient({ backend: { ...observer.backend, transact: proxied.backend.transact } });
    await createEffects(store.url);
    const answers = [];
    const pay = defineJob({
      name: "pay",
      backoff: 0,
      async run(_, ctx) {
        const paying = ctx.transaction(async (tx) => {
          await addEffect(store.url, tx, 1, String(ctx.attempt));
          if (ctx.attempt === 1) void proxy.lose(what);
          return "paid";
        });
        answers.push(await paying.catch((error) => error.code));
      },
    });
    await client.enqueue(pay);
    const worker = await client.startWorker({ jobs: [pay] });
    worker.on("error", () => {});
    await new Promise((resolve) => worker.on("completed", resolve));
    await worker.stop();

    expect(answers).toEqual(what === "reply" ? ["paid"] : ["unknown_outcome", "paid"]);
    expect(await readEffects(store.url)).toEqual([{ n: 1, token: String(answers.length) }]);
  });

  test("a payment whose connection goes silent inside its transaction is tried again, and made once", async () => {
    const { store, proxy, observer, client: proxied } = await setUp(database);
    const client = createClient({ backend: { ...observer.backend, transact: proxied.backend.transact } });
    await createEffects(store.url);
    const pay = defineJob({
      name: "pay",
      backoff: 0,
      run: (_, ctx) =>
        ctx.transaction(async (tx) => {
          if (ctx.attempt === 1) proxy.silence();
          await addEffect(store.url, tx, 1, String(ctx.attempt));
        }),
    });
    const { id } = await client.enqueue(pay, null, { keepCompleted: true });
    const worker = await client.startWorker({ jobs: [pay], lease: 5000 });
    const { state, errors } = await observer.jobs.wait(id);
    await worker.stop();

    expect({ state, errors }).toMatchObject({ state: "completed", errors: [{ attempt: 1 }] });
    expect(await readEffects(store.url)).toEqual([{ n: 1, token: "2" }]);
  });
});
