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
