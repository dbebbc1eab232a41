import { type ChildProcess, fork } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@strandwork/core";
import { Failure } from "../failure.js";
import { span } from "../terminal/text.js";
import type { Order, Report } from "./child.js";
import { ChildrenStatus } from "./children-status.js";
import { createLog, errorText, type Log } from "./log.js";
import type { StopRequests, WorkOptions } from "./run.js";

const firstBackoff = 250;
const longestBackoff = 30_000;
/** Beyond the grace: enough to abandon aborted handlers and give their jobs back. */
const killMargin = 10_000;

/** A dead child's isolated processes take a moment to notice and end, and its keys must not come free before. */
const orphanLife = 250;

interface Ending {
  pid: number | undefined;
  /** The exit status, or the signal that ended it. */
  status: number | string | null;
  workerId: string | undefined;
  /** Its worker stopped in good order. */
  stopped: boolean;
}

// The callback takes the error of a child that is already gone, which "close" deals with.
const order = (child: ChildProcess, message: Order) => child.send(message, () => {});

export class Supervisor {
  readonly status = new ChildrenStatus();
  readonly #children = new Set<ChildProcess>();
  readonly #stopping = new AbortController();
  readonly #log: Log;
  #everStarted = false;

  constructor(
    private readonly client: Client,
    private readonly options: WorkOptions,
    private readonly stops: StopRequests,
  ) {
    this.#log = createLog(options);
  }

  async run(): Promise<void> {
    const { processes = 1 } = this.options;
    this.#log("info", "Supervisor started", { processes });
    this.stops.listen((grace) => this.#stop(grace));
    const others: Promise<void>[] = [];
    // The rest wait for the first, so that a mistake in the set-up is reported once and ends the command.
    await this.#keepRunning(() => {
      if (this.#everStarted) return;
      this.#everStarted = true;
      for (let i = 1; i < processes; i++) others.push(this.#keepRunning());
    });
    await Promise.all(others);
    this.#log("info", "Supervisor stopped");
  }

  async #keepRunning(onStart?: () => void): Promise<void> {
    const { signal } = this.#stopping;
    for (let backoff = 0; !signal.aborted; ) {
      const startedAt = performance.now();
      const { pid, status, workerId, stopped } = await this.#runChild(onStart);
      if (status !== 0) await sleep(orphanLife);
      const freed = workerId === undefined ? 0 : await this.#free(workerId);
      if (signal.aborted) {
        if (status === 0 || workerId === undefined) return;
        this.#log("error", "Child died while stopping", { child: pid, status, freed });
        process.exitCode = 1;
        return;
      }
      if (!this.#everStarted) throw new Failure("The first worker process could not start");
      // A handler that calls process.exit(0) leaves its job behind, and that is no clean end.
      const clean = status === 0 && workerId !== undefined && (stopped || !freed);
      if (clean || performance.now() - startedAt > longestBackoff) backoff = 0;
      if (clean) continue;
      backoff = Math.min(backoff * 2 || firstBackoff, longestBackoff);
      this.#log("error", "Child died", { child: pid, status, freed, restartIn: span(backoff) });
      await sleep(backoff, undefined, { signal }).catch(() => {});
    }
  }

  #runChild(onStart?: () => void): Promise<Ending> {
    const child = fork(new URL("./child.js", import.meta.url), { stdio: ["ignore", "inherit", "inherit", "ipc"] });
    this.#children.add(child);
    this.status.add(child);
    let workerId: string | undefined;
    let stopped = false;
    // The application's own code may send anything on this channel.
    child.on("message", (report: Report | null) => {
      if (report?.listening && !workerId) {
        order(child, { options: this.options, stop: this.stops.grace });
      } else if (typeof report?.workerId === "string" && !workerId) {
        workerId = report.workerId;
        onStart?.();
      } else if (report?.stopped === true) {
        stopped = true;
      } else if (Array.isArray(report?.health?.status?.runs)) {
        this.status.hear(child, report.health.status, report.health.lease);
      }
    });
    child.on("error", (error) => this.#log("error", "Could not run a child", { error: errorText(error) }));
    return new Promise((resolve) => {
      child.on("close", (code, signal) => {
        this.#children.delete(child);
        resolve({ pid: child.pid, status: signal ?? code, workerId, stopped });
      });
    });
  }

  async #free(workerId: string): Promise<number> {
    try {
      return await this.client.workers.declareDead(workerId);
    } catch (error) {
      this.#log("error", "Could not free a child's jobs, so they wait for its lease", { error: errorText(error) });
      return 0;
    }
  }

  #stop(grace: number) {
    this.#stopping.abort();
    for (const child of this.#children) order(child, { stop: grace });
    // A child whose event loop is blocked hears nothing.
    setTimeout(
      () => {
        for (const child of this.#children) child.kill("SIGKILL");
      },
      grace + (grace ? killMargin : killMargin / 2),
    );
  }
}
