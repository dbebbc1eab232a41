import type { Subject } from "@strandwork/core/testing";
import type { Case, Need } from "./case.js";
import { openSubject, plain, type Source } from "./subjects.js";
import { Trial } from "./trial.js";

export const timeoutOf = (testCase: Case): number => testCase.timeout ?? 60_000;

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
    private readonly members: Record<string, unknown>,
  ) {}

  static async open(source: Source): Promise<Runner> {
    const subject = await openSubject(source);
    try {
      const backend = plain(subject.connect());
      await backend.migrate().finally(() => backend.close());
      return new Runner(subject, backend.name, { ...backend, manyWriters: !subject.singleWriter });
    } catch (error) {
      await Promise.allSettled([subject.destroy?.()]);
      throw error;
    }
  }

  unmetNeeds({ needs = [] }: Case): Need[] {
    return needs.filter((need) => !this.members[need] && !Reflect.get(this.subject, need));
  }

  /** Rejects if the case fails. Either way, all that the case opened is closed. */
  async run(testCase: Case, { signal, patience }: RunOptions = {}): Promise<void> {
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
