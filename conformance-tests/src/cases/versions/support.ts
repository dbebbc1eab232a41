import { defineJob, type JobSpec } from "@strandwork/core";

/** Versions 1, 2 and 3 of one job, which note each run as the handler's version and the payload. */
export function threeVersions(options: Partial<JobSpec<string, unknown, string>> = {}) {
  const runs: string[] = [];
  const define = (version: number) =>
    defineJob<string>({
      name: "job",
      version,
      ...(options.batch
        ? { runBatch: (items) => runs.push(...items.map(({ payload }) => `${version} ${payload}`)) }
        : { run: (payload) => runs.push(`${version} ${payload}`) }),
      ...options,
    });
  return { runs, v1: define(1), v2: define(2), v3: define(3) };
}
