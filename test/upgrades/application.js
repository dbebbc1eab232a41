/**
 * The application whose work is in the kept stores. The release wrote them with these definitions, so leave them as
 * they are. Each handler first awaits `onRun(label, ctx)`.
 */
export function defineApplication({ defineJob, definePipeline }, onRun) {
  const task = defineJob({
    name: "task",
    keepCompleted: true,
    async run(payload, ctx) {
      await onRun(payload.label, ctx);
      return { echo: payload };
    },
  });

  const mail = defineJob({
    name: "mail",
    queue: "mail",
    keepCompleted: true,
    batch: { size: 10, exclusive: true },
    async runBatch(items, ctx) {
      for (const { payload } of items) await onRun(payload.label, ctx);
    },
  });

  const step = (name, work) =>
    defineJob({
      name,
      async run(input, ctx) {
        await onRun(`${name} ${input}`, ctx);
        return work(input);
      },
    });

  const squares = definePipeline("squares")
    .start(step("split", (numbers) => numbers))
    .expand(step("square", (number) => number ** 2))
    .collapse(step("sum", (numbers) => numbers.reduce((a, b) => a + b)));

  return { task, mail, squares, workerOptions: { jobs: [task, mail], pipelines: [squares], pollInterval: 25 } };
}

/** What a store is most likely to mangle. */
export const awkwardValues = {
  text: "naïve 🧵 'single' \"double\" back\\slash\nnext line",
  at: new Date(0),
  none: null,
};

/** The jobs that use what format 2 added, all in the queue "durable". `onWork(label, ctx)` is each one's side effect. */
export function defineDurableApplication({ defineJob, definePipeline }, onWork) {
  const define = (name, run, options) =>
    defineJob({ name, queue: "durable", keepCompleted: true, ...options, ...(run && { run }) });
  const effect = (name, options) => define(name, (label, ctx) => onWork(label, ctx), options);

  const pack = effect("pack");
  const alert = define("alert", (letter, ctx) => onWork(`alert ${letter.payload}`, ctx));
  const fragile = effect("fragile", { deadLetter: alert });
  const order = define("order", async ({ label, waitsFor }, ctx) => {
    const charge = await ctx.step("charge", async () => {
      await onWork(`charge ${label}`, ctx);
      return awkwardValues;
    });
    const waits = {
      sleep: () => ctx.sleep("cool off", "1h"),
      event: () => ctx.waitForEvent(`approved ${label}`, { timeout: "1d" }),
      child: () => ctx.call("pack", pack, `pack ${label}`, { delay: "1h" }),
      nothing: () => {},
    };
    const answer = await waits[waitsFor]();
    await ctx.step("ship", () => onWork(`ship ${label}`, ctx));
    return { charge, answer };
  });
  const work = effect("work");
  const payout = definePipeline("payout").start(effect("pay"));

  const workerOptions = { jobs: [pack, alert, fragile, order, work], pipelines: [payout], pollInterval: 25 };
  return { order, fragile, work, payout, workerOptions };
}

/**
 * A job that charges, goes one of several ways to a wait, and ships, in the queue "asleep". `onWork(label)` is each
 * side effect. With `onUndo`, it is the later code that has given each charge an undo.
 */
export function defineSleepers({ defineJob }, onWork, onUndo) {
  const define = (name, run) => defineJob({ name, queue: "asleep", keepCompleted: true, backoff: "1h", run });
  const work = (ctx, way, name, options) => ctx.step(name, () => onWork(`${name} ${way}`), options);
  const charge = (ctx, way) => work(ctx, way, "charge", onUndo && { undo: onUndo });
  const approval = (ctx) => ctx.waitForEvent("wake").then(({ payload }) => payload);
  const deadline = (ctx) => ctx.sleep("deadline", "30d").then(() => "too late");

  const helper = define("helper", async ({ way, waits }, ctx) =>
    waits ? charge(ctx, way).then(() => approval(ctx)) : way,
  );

  const ways = {
    sleep: (ctx) => ctx.sleep("cool off", "1h").then(() => "slept"),
    event: approval,
    calls: (ctx) =>
      Promise.all([false, true].map((waits) => ctx.call(`waits: ${waits}`, helper, { way: "helper", waits }))),
    "open race": (ctx) => Promise.race([deadline(ctx), approval(ctx)]),
    "won race": async (ctx) => [
      await Promise.race([deadline(ctx), ctx.sleep("brief", 1).then(() => "brief")]),
      await approval(ctx),
    ],
    async "race of steps"(ctx, way) {
      const slow = work(ctx, way, "slow").then(() => "slow");
      const quick = work(ctx, way, "quote")
        .then(() => work(ctx, way, "confirm"))
        .then(() => "quick");
      const winner = await Promise.race([slow, quick]);
      await work(ctx, way, `book ${winner}`);
      return [winner, await approval(ctx)];
    },
    retrying: (ctx, way) => work(ctx, way, "flaky"),
    caught: (ctx, way) => work(ctx, way, "doomed").catch(() => work(ctx, way, "flaky")),
  };

  const sleeper = define("sleeper", async (way, ctx) => {
    await charge(ctx, way);
    const answer = await ways[way](ctx, way);
    await work(ctx, way, "ship");
    return answer;
  });
  return { sleeper, jobs: [sleeper, helper], ways: Object.keys(ways) };
}
