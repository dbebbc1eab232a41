import type { JobQuery } from "../backend/inspection.js";
import { fewestRuns } from "../policy/usual-runs.js";
import { relative, span } from "../support/words.js";
import { type Check, type Sources, worst } from "./problem.js";

/** In milliseconds. No shorter run is warned of. */
const shortestSlow = 10_000;
/** What is slow for a name of which nothing is known. */
const longRun = 600_000;
const namesLookedAt = 100;

/** Ten times a long job's time would be a long wait for a warning. */
const slowAfter = (usual: number | undefined) =>
  usual === undefined ? longRun : Math.max(shortestSlow, Math.min(10 * usual, Math.max(longRun, 2 * usual)));

/** For a name whose workers have yet to see enough of its runs. Few, since their payloads are read. */
async function usualOfKept({ backend }: Sources, name: string): Promise<number | undefined> {
  const kept = await backend.findJobs({ name, stages: ["completed"] }, { limit: fewestRuns, descending: true });
  if (kept.length < fewestRuns) return undefined;
  return Math.max(...kept.map(({ startedAt, finishedAt }) => Number(finishedAt) - Number(startedAt)));
}

export const slowJobs: Check = async function* (client, now) {
  const { backend } = client;
  const running = (time: number): JobQuery => ({ stages: ["prefetched", "running"], startedBefore: now - time });
  const names = await backend.groupJobs(running(shortestSlow), "name", { limit: namesLookedAt });
  if (!names.length) return;
  const reports = (await backend.listWorkers()).flatMap(({ details }) => details.usualRuns ?? []);
  let room = worst.limit;
  for (const { value: name } of names) {
    const times = reports.filter((report) => report.name === name).map(({ duration }) => duration);
    const usual = times.length ? Math.max(...times) : await usualOfKept(client, name);
    const others = usual === undefined ? "" : ` Others of its name take up to ${span(usual)}.`;
    for (const { id, startedAt } of await backend.findJobs({ ...running(slowAfter(usual)), name }, { limit: room })) {
      const message = `Job ${id} (${name}) was started ${relative(new Date(Number(startedAt)), now)} and has not ended.${others}`;
      yield { kind: "slow", level: "warning", message, jobId: id };
      if (--room === 0) return;
    }
  }
};
