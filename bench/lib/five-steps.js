/** The workflow that every peer runs. `step(name, work)` is the peer's own. The benchmark's handler is in the first step. */
export async function fiveSteps(step, job, handler) {
  let n = await step("step 0", () => handler(job).then(() => 1));
  for (let i = 1; i < 5; i++) n = await step(`step ${i}`, async () => n + 1);
  return n;
}

/** Enqueues the jobs one at a time, from fifty callers. */
export function inLoops(jobs, enqueue) {
  const left = jobs.values();
  return Promise.all(
    Array.from({ length: 50 }, async () => {
      for (const job of left) await enqueue(job);
    }),
  );
}
