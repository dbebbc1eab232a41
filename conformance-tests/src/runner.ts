import type { Backend } from "@strandwork/core/internal";
import type { Subject } from "@strandwork/core/testing";
import type { Case, Need } from "./case.js";
import { openSubject, plain, type Source } from "./subjects.js";
import { Trial } from "./trial.js";

export const timeoutOf = (testCase: Case): number => testCase.timeout ?? 60_000;

type RequiredKeys<T> = { [K in keyof T]-?: undefined extends T[K] ? never : K }[keyof T];

// biome-ignore format: a line for each part of the contract
const required = {
  name: 1, migrate: 1, close: 1, apart: 1, now: 1, create: 1, createSingleton: 1,
  getAndLockNextAvailable: 1, transferLock: 1, settle: 1, unlock: 1, setProgress: 1, claimsOf: 1,
  peek: 1, admit: 1, readGates: 1,
  heartbeat: 1, removeWorker: 1, listWorkers: 1, noteSilence: 1, recover: 1, takeFailures: 1, removeFailures: 1,
  administer: 1, retry: 1, edit: 1, setPaused: 1, setLimit: 1, prune: 1,
  findJobs: 1, findIds: 1, countJobs: 1, groupJobs: 1, strandHead: 1, listQueues: 1, pausedQueues: 1, listLimits: 1,
  search: 1, activity: 1, locks: 1, schedules: 1, pipelines: 1, inbox: 1, lines: 1, pauses: 1, steps: 1, history: 1,
} satisfies Record<RequiredKeys<Backend>, 1>;

export interface RunOptions {
  signal?: AbortSignal;
  /** Milliseconds that a case waits for something that should happen. */
  patience?: number;
}

/** Runs cases on one subject, one at a time. */
export class Runner {
  private constructor(
    private readonly subject: Subject,
    readonly backendName: string,
    /** The store's own name and version, such as "MariaDB 11.4.2", if the backend tells them. */
    readonly server: string | undefined,
    private readonly members: Record<string, unknown>,
  ) {}

  static async open(source: Source): Promise<Runner> {
    const subject = await openSubject(source);
    try {
      const backend = plain(subject.connect());
      const missing = Object.keys(required).filter((member) => !Reflect.get(backend, member));
      if (missing.length) throw new TypeError(`The backend lacks required members: ${missing.join(", ")}`);
      const findings = await backend
        .migrate()
        .then(() => backend.diagnose?.())
        .finally(() => backend.close());
      const server = findings?.find(({ check }) => check === "version")?.message;
      return new Runner(subject, backend.name, server, {
        ...backend,
        manyWriters: !subject.singleWriter,
        ownClock: !subject.sharesClock,
      });
    } catch (error) {
      await Promise.allSettled([subject.destroy?.()]);
      throw error;
    }
  }

  unmetNeeds({ needs = [] }: Case): Need[] {
    return needs.filter((need) => !this.members[need] && !Reflect.get(this.subject, need));
  }

  /** Gives what the case could not check, or rejects if it fails. Either way, all that the case opened is closed. */
  async run(testCase: Case, { signal, patience }: RunOptions = {}): Promise<string[]> {
    await this.subject.clear();
    const trial = new Trial(this.subject, patience);
    const limit = timeoutOf(testCase);
    let timer: NodeJS.Timeout | undefined;
    let abort = () => {};
    try {
      signal?.throwIfAborted();
      await new Promise((resolve, reject) => {
        timer = setTimeout(() => reject(new Error(`The case did not end within ${limit} ms`)), limit);
        abort = () => reject(signal?.reason);
        signal?.addEventListener("abort", abort);
        trial.backend
          .migrate()
          .then(() => testCase.run(trial))
          .then(resolve, reject);
      });
      return [...trial.unchecked];
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      await trial.close();
    }
  }

  async close(): Promise<void> {
    await this.subject.destroy?.();
  }
}
