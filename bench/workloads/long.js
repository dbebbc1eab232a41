import assert from "node:assert/strict";
import { median, now, perSecond, rounded } from "../lib/numbers.js";

const megabytes = (bytes) => Math.round(bytes / 1e6);
const peakOf = (history) => megabytes(history.reduce((peak, { rss }) => Math.max(peak, rss), 0));

const pipeline = (fullWidth) => ({
  async run(bench) {
    const width = bench.size(fullWidth);
    const { client, pipeline } = bench.queue;
    const worker = await bench.spawn({ pipelines: true });
    bench.work();
    await worker.next("work");
    const start = now();
    const { id } = await client.pipelines.start(pipeline, width);
    bench.total = width;
    // Not `wait`, whose pauses and final count of the steps would be timed too.
    let state;
    do {
      await bench.pause(25);
      [state] = await client.pipelines.list();
    } while (!state.finishedAt);
    const ms = now() - start;
    assert.deepEqual([state.id, state.reason, state.output], [id, null, width]);
    return { seconds: rounded(ms / 1000), rate: perSecond(width, ms), peakMb: peakOf(worker.history) };
  },
});

const memory = (execArgv) => ({
  async run(bench) {
    await bench.load(bench.size(1_000_000));
    const { history } = await bench.spawn({ events: true }, execArgv);
    const drain = await bench.drainByEvents();
    const busy = history.slice(history.findIndex(({ stored }) => stored > 0));
    const quarter = (n) => {
      const samples = busy.slice(Math.floor((busy.length * (n - 1)) / 4), Math.ceil((busy.length * n) / 4));
      return megabytes(median(samples.map(({ rss }) => rss)));
    };
    return { drain, peakMb: peakOf(history), secondQuarterMb: quarter(2), lastQuarterMb: quarter(4) };
  },
});

export const long = {
  // The size of the young generation under Node 20 and 22. Node 24 lets it grow with the machine's memory.
  memory: memory(["--max-semi-space-size=16"]),
  "memory-default": { ...memory([]), databases: ["postgres"] },
  "pipeline-100k": pipeline(100_000),
  "pipeline-1m": pipeline(1_000_000),
};
