import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { median, now, perSecond } from "../lib/numbers.js";

/** How long the one job of a new tenant waits, while 15 others have 200,000 jobs of 5 ms waiting. */
export const flood = {
  against: ["pg-boss-group"],
  keyed: "tenant",
  async run(bench) {
    const jobOf = (tenant) => ({ ...bench.job(), tenant });
    const size = bench.size(200_000);
    while (bench.total < size) {
      const tenant = `tenant ${Math.floor((bench.total / size) * 15)}`;
      await bench.queue.enqueueBulk(Array.from({ length: Math.min(1000, size - bench.total) }, () => jobOf(tenant)));
    }
    await bench.store.analyze();
    const worker = await bench.spawn({ echo: true, echoFrom: size, ms: 5 });
    await bench.firstStart();
    await bench.pause(1000);
    const [began, before] = [now(), bench.counted("started")];
    const waits = [];
    while (waits.length < 9 && !bench.capped) {
      const start = now();
      const started = Promise.race([worker.next("start"), sleep(bench.context.cap)]);
      const [at] = await Promise.all([started, bench.queue.enqueue(jobOf(`small ${waits.length}`))]);
      bench.capped = at === undefined;
      waits.push((at ?? now()) - start);
    }
    const rate = perSecond(bench.counted("started") - before, now() - began);
    assert.ok(rate > 0, "The flood is not moving");
    bench.leaves = bench.total;
    return { wait: median(waits), rate };
  },
};
