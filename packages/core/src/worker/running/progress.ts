export const progressBytes = 2 ** 16;

/** Writes one job's progress. One write is in flight at a time, and of those that wait only the latest is made. */
export class ProgressWriter {
  latest = "";
  /** Resolves once all that was reported so far is written. */
  written = Promise.resolve();
  #queued = false;

  constructor(private readonly write: (progress: string) => Promise<void>) {}

  report(progress: string): void {
    this.latest = progress;
    if (this.#queued) return;
    this.#queued = true;
    this.written = this.written.then(() => {
      this.#queued = false;
      return this.write(this.latest);
    });
  }
}
