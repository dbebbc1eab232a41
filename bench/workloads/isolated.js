/** Empty handlers, each in a module of its own. */
const isolated = (kind, against) => ({
  isolate: kind,
  against,
  runs: 3,
  async run(bench) {
    await bench.load(bench.size(30_000));
    await bench.spawn();
    return { drain: await bench.drain() };
  },
});

export const isolation = {
  threads: isolated("thread", ["bullmq", "sidequest"]),
  "child-processes": isolated("process", ["bullmq"]),
};
