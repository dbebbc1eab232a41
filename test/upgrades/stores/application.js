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
