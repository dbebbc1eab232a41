import { compareIds, isFinal, type StoredJob } from "@strandwork/core/backend";

const indexed = {
  stage: (job: StoredJob) => job.stage,
  owner: (job: StoredJob) => job.owner,
  waking: (job: StoredJob) => (job.wakeAt === null ? null : ""),
  holding: (job: StoredJob) => (job.behind ? null : job.strand),
  behind: (job: StoredJob) => (job.behind ? job.strand : null),
  singleton: (job: StoredJob) => job.singleton,
  concurrencyKey: (job: StoredJob) => job.concurrencyKey,
  keyAndStage: (job: StoredJob) => job.concurrencyKey && `${job.stage} ${job.concurrencyKey}`,
  severalKeys: (job: StoredJob) => (job.settings.keys ? "" : null),
  pipelineId: (job: StoredJob) => job.pipelineId,
};

type Field = keyof typeof indexed;
const fields = Object.keys(indexed) as Field[];

/** Jobs by id, with the unfinished ones indexed, so that a claim or an admission does not read the whole backlog. */
export class JobTable {
  readonly #jobs = new Map<string, StoredJob>();
  readonly #groups = new Map<string, Map<string, StoredJob>>();
  /** Groups that are in position order, since none has joined them after they were sorted. */
  readonly #sorted = new WeakSet<object>();

  get(id: string): StoredJob | undefined {
    return this.#jobs.get(id);
  }

  where(test: (job: StoredJob) => boolean): StoredJob[] {
    return [...this.#jobs.values()].filter(test);
  }

  /** The unfinished jobs with this value, in any order. */
  live(field: Field, value = ""): StoredJob[] {
    return [...(this.#groups.get(`${field}:${value}`)?.values() ?? [])];
  }

  /** The job that holds the strand, or else the first in line. */
  headOf(strand: string): StoredJob | undefined {
    const group = this.#groups.get(`holding:${strand}`) ?? this.#groups.get(`behind:${strand}`);
    if (group && !this.#sorted.has(group)) {
      const jobs = [...group.values()].sort((a, b) => compareIds(a.position, b.position));
      group.clear();
      for (const job of jobs) group.set(job.id, job);
      this.#sorted.add(group);
    }
    return group?.values().next().value;
  }

  put(job: StoredJob): void {
    this.delete(job.id);
    this.#jobs.set(job.id, job);
    for (const name of groupsOf(job)) {
      const group = this.#groups.get(name) ?? new Map<string, StoredJob>();
      this.#groups.set(name, group.set(job.id, job));
      this.#sorted.delete(group);
    }
  }

  delete(id: string): void {
    const job = this.#jobs.get(id);
    this.#jobs.delete(id);
    for (const name of job ? groupsOf(job) : []) {
      const group = this.#groups.get(name);
      if (group?.delete(id) && !group.size) this.#groups.delete(name);
    }
  }
}

function groupsOf(job: StoredJob): string[] {
  if (isFinal(job.stage)) return [];
  return fields.flatMap((field) => {
    const value = indexed[field](job);
    return value === null ? [] : `${field}:${value}`;
  });
}
