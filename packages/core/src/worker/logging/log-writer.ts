import type { HistoryStore, LogWrite, NewLogLine } from "../../backend/history.js";
import type { Claim } from "../../backend/job.js";
import { bounded } from "../../policy/logs.js";
import { Loop } from "../../support/loop.js";
import type { LogEntry } from "./entry.js";

/** Milliseconds between writes, unless a job's end is waiting. Each write replaces the whole of a job's log. */
const rest = 100;
const jobsAtOnce = 100;
const linesBetweenTrims = 1000;

type Line = Omit<NewLogLine, "age"> & { loggedAt: number };

/** The lines of one run that are not yet stored. */
export class RunLog {
  lines: Line[] = [];
  /** `null` once the run has completed its job in a transaction of its own. */
  token: string | null;
  /** The write that has some of its lines. */
  writing: Promise<void> | undefined;

  constructor(readonly claim: Claim) {
    this.token = claim.token;
  }
}

/** Stores the lines of `ctx.log`, with all of a worker's jobs sharing each write. */
export class LogWriter {
  readonly #loop: Loop;
  /** The logs that have lines to write, each with the flushes that wait for that. */
  readonly #waiting = new Map<RunLog, (() => void)[]>();
  #asleep = true;

  constructor(
    private readonly store: HistoryStore,
    private readonly workerId: string,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#loop = new Loop(() => this.#turn(), onError, rest);
  }

  add(log: RunLog, entry: LogEntry, attempt: number): void {
    const line = { ...entry, attempt, workerId: this.workerId, loggedAt: performance.now() };
    // A handler may log for ever without letting a write be made.
    if (log.lines.push(line) >= linesBetweenTrims) log.lines = bounded(log.lines);
    if (!this.#waiting.has(log)) this.#waiting.set(log, []);
    if (!this.#asleep) return;
    this.#asleep = false;
    // Not at once, so that a short job which is not kept has gone by then, and costs no write.
    this.#loop.sleep(0);
  }

  /** For a job that is about to be deleted. */
  drop(log: RunLog): void {
    this.#waiting.delete(log);
  }

  /** Resolves once the run's lines are stored, or could not be. */
  async flush(log: RunLog): Promise<void> {
    // Another write may take its lines while it waits for one.
    for (let awaited: unknown; awaited !== log.writing; await awaited) awaited = log.writing;
    if (!log.lines.length) return;
    await new Promise<void>((resolve) => {
      this.#waiting.set(log, [...(this.#waiting.get(log) ?? []), resolve]);
      this.#loop.wake();
    });
  }

  async #turn(): Promise<number> {
    this.#asleep = !this.#waiting.size;
    if (this.#asleep) return Infinity;
    const batch = [...this.#waiting].slice(0, jobsAtOnce);
    const logs = batch.map(([log]) => log);
    for (const log of logs) this.#waiting.delete(log);
    const writing = this.#write(logs).catch(this.onError);
    for (const log of logs) log.writing = writing;
    await writing;
    for (const done of batch.flatMap(([, flushes]) => flushes)) done();
    return batch.length === jobsAtOnce ? 0 : rest;
  }

  async #write(logs: RunLog[]): Promise<void> {
    const now = performance.now();
    const taken = logs.map((log) => bounded(log.lines.splice(0)));
    const writes = logs.map(
      ({ claim, token }, i): LogWrite => ({
        id: claim.id,
        token,
        lines: (taken[i] as Line[]).map(({ loggedAt, ...line }) => ({ ...line, age: Math.round(now - loggedAt) })),
      }),
    );
    const stored = await this.store.appendLogs(writes);
    // The job's own transaction may just have completed it. If so, these are written again without the token.
    for (const [i, log] of logs.entries()) if (!stored[i]) log.lines.unshift(...(taken[i] as Line[]));
  }
}
