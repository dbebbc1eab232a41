import type { Backend } from "../backend/backend.js";
import type { JobQuery } from "../backend/inspection.js";
import type { NewJob, Stage } from "../backend/job.js";
import { compareBytes, liveStages } from "../policy/stages.js";
import { routeFor, routeOf, type Versioned, versionOf } from "../policy/versions.js";
import { pagesOf } from "../schedules/pacing.js";
import { groupBy } from "../support/collections.js";
import { longestDuration } from "../support/input.js";
import { liveWorkers } from "./workers.js";

/** What still needs one version of a job. Its code can go once it has no jobs, pipelines or schedules. */
export interface VersionInfo {
  name: string;
  version: number;
  /** No higher version of its name has followed it. */
  latest: boolean;
  unfinished: number;
  /** Failed and cancelled jobs, which a retry by hand would run under this version. */
  retriable: number;
  /** Unfinished and halted pipelines that have it as a step, whether or not they have reached that. */
  pipelines: number;
  /** The names of the schedules that enqueue it. */
  schedules: string[];
  /** How many live workers have it among their `jobs`. */
  workers: number;
}

const topic = "versions";
const stages: Stage[] = [...liveStages, "failed", "cancelled"];
const all = { limit: 1_000_000 };

/** So that an old version's jobs are told of even while the new version has neither a job nor a live worker. */
export async function recordVersions(backend: Backend, jobs: Versioned[]): Promise<void> {
  const later = jobs.filter(({ version = 1 }) => version > 1);
  if (!later.length) return;
  const at = await backend.now();
  for (const { name, version } of later) {
    const body = JSON.stringify({ name, version });
    await backend.history.add({ name: routeFor(name, version), topic, at, removeAt: at + longestDuration, body });
  }
}

const recorded = async (backend: Backend, limit: number): Promise<Required<Versioned>[]> =>
  (await backend.history.list(topic, limit)).map(({ body }) => JSON.parse(body));

/** Whether a worker has ever had a version above 1, or one of about `sample` jobs has. Its cost is bounded. */
export async function usesVersions(backend: Backend, sample: number): Promise<boolean> {
  if ((await recorded(backend, 1)).length) return true;
  return (await backend.groupJobs({ stages }, "version", { limit: 2, sample })).some(({ value }) => value !== "1");
}

async function countsByName(backend: Backend, query: JobQuery) {
  return new Map((await backend.groupJobs(query, "name", all)).map(({ value, count }) => [value, count]));
}

/** The steps of each pipeline that may yet run any. Pages are small, since each pipeline comes with its input. */
async function* stepsOfOpenPipelines({ pipelines }: Backend): AsyncGenerator<Versioned[]> {
  for (const status of ["pending", "in_progress", "halted"] as const) {
    for (let before: string | undefined; ; ) {
      const page = (await pipelines?.list({ status, before, limit: 100 })) ?? [];
      if (!page.length) break;
      for (const { plan } of page) yield plan.steps as Versioned[];
      before = page.at(-1)?.id;
    }
  }
}

const inOrder = (a: VersionInfo, b: VersionInfo) => compareBytes(a.name, b.name) || a.version - b.version;

export async function listVersions(backend: Backend): Promise<VersionInfo[]> {
  const found = new Map<string, VersionInfo>();
  function entry({ name, version = 1 }: Versioned): VersionInfo {
    const route = routeFor(name, version);
    if (!found.has(route))
      found.set(route, {
        name,
        version,
        latest: false,
        unfinished: 0,
        retriable: 0,
        pipelines: 0,
        schedules: [],
        workers: 0,
      });
    return found.get(route) as VersionInfo;
  }
  for (const { value } of await backend.groupJobs({ stages }, "version", all)) {
    const version = Number(value);
    // One read counts both kinds, so that a job which fails or is retried meanwhile is not missed.
    const totals = await countsByName(backend, { stages, version });
    const live = await countsByName(backend, { stages: liveStages, version });
    for (const [name, total] of totals) {
      const unfinished = live.get(name) ?? 0;
      Object.assign(entry({ name, version }), { unfinished, retriable: Math.max(0, total - unfinished) });
    }
  }
  for await (const steps of stepsOfOpenPipelines(backend)) for (const one of new Set(steps.map(entry))) one.pipelines++;
  for await (const page of pagesOf(backend.schedules)) {
    for (const { name, spec } of page) {
      const { job }: { job: NewJob } = JSON.parse(spec);
      entry({ name: job.name, version: versionOf(job) }).schedules.push(name);
    }
  }
  const workers = (await liveWorkers(backend, await backend.now())).map(({ details }) => details);
  const known: Versioned[] = [
    ...(await recorded(backend, all.limit)),
    ...workers.flatMap(({ versions = [] }) => versions),
  ];
  for (const one of known.flatMap((one) => [one, { name: one.name }])) {
    const route = routeOf(one);
    entry(one).workers = workers.filter(({ names }) => names.includes(route)).length;
  }
  const byName = groupBy([...found.values()].sort(inOrder), ({ name }) => name);
  return [...byName.values()].flatMap((versions) => {
    if (versions.every(({ version }) => version === 1)) return [];
    const inUse = versions.filter(
      (one) => one.unfinished + one.retriable + one.pipelines + one.schedules.length + one.workers > 0,
    );
    // A version that the live workers have gone back from is no longer the one to come.
    const latest = (inUse.some(({ workers }) => workers) ? inUse : versions).at(-1);
    return inUse.map((one) => ({ ...one, latest: one === latest }));
  });
}
