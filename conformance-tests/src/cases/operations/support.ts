import assert from "node:assert/strict";
import { definePipeline, type JobOptions } from "@strandwork/core";
import type { Trial } from "../../trial.js";
import { add, hour, job } from "../tools.js";

export const levelsOf = (t: Trial) => [undefined, ...(t.subject.isolationLevels ?? [])];

/** No worker takes its first step. */
export const unserved = definePipeline("unserved").start(job);

export async function committed<T>(t: Trial, work: (tx: object) => Promise<T>): Promise<T> {
  const { tx, commit } = await t.begin();
  const result = await work(tx);
  await commit();
  return result;
}

export async function statesOf(t: Trial, ids: string[]): Promise<string[]> {
  return Promise.all(ids.map(async (id) => (await t.client.jobs.get(id))?.state ?? "gone"));
}

/** Makes a job for each action. `act` applies them, after which the jobs' states are `after`. */
export async function everyAction(t: Trial, options: (n: number) => JobOptions = () => ({})) {
  const { jobs } = t.client;
  const ids: string[] = [];
  for (let n = 0; n < 8; n++) ids.push(await add(t, { delay: hour, ...options(n) }));
  const only = (n: number) => ({ ids: ids.slice(n, n + 1) });
  await jobs.hold(only(2));
  await jobs.cancel({ ids: ids.slice(5, 7) });
  const before = await statesOf(t, ids);
  async function act(tx: object) {
    const counts = [
      await jobs.cancel(only(0), { tx }),
      await jobs.hold(only(1), { tx }),
      await jobs.unhold(only(2), { tx }),
      await jobs.runNow(only(3), { tx }),
      await jobs.destroy(only(4), { tx }),
      await jobs.destroy(only(5), { tx }),
      await jobs.retry(only(6), { tx }),
    ];
    assert.deepEqual(counts, [1, 1, 1, 1, 1, 1, 1]);
    await jobs.update(ids[7] as string, { priority: 5 }, { tx });
  }
  const after = ["cancelled", "held", "scheduled", "ready", "gone", "gone", "ready", "scheduled"];
  return { ids, before, after, act };
}
