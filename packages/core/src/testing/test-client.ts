import { z } from "zod";
import type { NewInboxRow } from "../backend/inbox.js";
import type { Store } from "../backend/store.js";
import type { Client, ClientOptions } from "../client/client.js";
import { ValidationError } from "../errors.js";
import { ConsoleLog } from "../runtime/console-log.js";
import type { Logger } from "../runtime/logger.js";
import { type Duration, duration, instant, key, parse } from "../support/input.js";
import type { WorkerOptions } from "../worker/options.js";
import { withRealLeases } from "./memory/backend.js";
import { memoryStore } from "./memory/store.js";
import { watchedClient } from "./watched-client.js";

/** It stands still unless it is moved. It governs delays, backoff, throttles, expiry and schedules, but not `timeout`. */
export interface TestClock {
  now(): Date;
  advance(by: Duration): void;
  set(to: Date): void;
}

export interface TestClient {
  client: Client;
  clock: TestClock;
  /**
   * Runs a worker until nothing more is due by the clock, then stops it. It rejects if an assertion fails in a job, or
   * if a job calls a child that no worker takes.
   */
  drain(options: WorkerOptions): Promise<void>;
  /** Drains, and moves the clock on to each moment at which something is due, until `time` has passed. */
  runFor(time: Duration, options: WorkerOptions): Promise<void>;
  /** Stands for an `insert` into the inbox table. `drain` turns the row into a job, and runs that. */
  addToInbox(row: NewInboxRow): Promise<void>;
}

const inboxRow = z.strictObject({ name: key, payload: z.string().nullish(), options: z.string().nullish() });

/** Lets code that passes a `tx` run unchanged. There is no transaction behind it, so nothing is ever rolled back. */
const acceptingTransactions = (store: Store): Store => ({
  ...store,
  join: (_, work) => store.write(work, "transaction", false),
  async lend(use, finish) {
    const result = await use({});
    return store.write((rows) => finish(result, rows), "transaction", false);
  },
});

/** Tests make jobs fail on purpose. A hook or a listener that throws would show nowhere else. */
function testLogger(): Logger {
  const log = new ConsoleLog();
  return {
    debug() {},
    info() {},
    warn() {},
    error: (details, message) => "job" in details || log.error(details, message),
  };
}

/** A client on the in-memory backend, for testing an application's jobs with no database. */
export function createTestClient({
  now,
  logger = testLogger(),
  ...options
}: Omit<ClientOptions, "backend"> & { now?: Date } = {}): TestClient {
  let time = parse(instant, now ?? new Date(), "now");
  const backend = withRealLeases(acceptingTransactions(memoryStore(() => time)), () => time);
  const client = watchedClient({ ...options, logger, backend });
  return {
    client,
    clock: {
      now: () => new Date(time),
      advance(by) {
        time += parse(duration, by, "by");
      },
      set(to) {
        const target = parse(instant, to, "to");
        if (target < time) throw new ValidationError("to", "is in the past, and the clock only moves forward");
        time = target;
      },
    },
    addToInbox: async (row) => client.backend.inbox.add([parse(inboxRow, row, "row")]),
    async drain(workerOptions) {
      const worker = await client.startWorker(workerOptions);
      await worker.idle().finally(() => worker.stop());
    },
    async runFor(length, workerOptions) {
      const end = time + parse(duration, length, "time");
      const worker = await client.startWorker(workerOptions);
      try {
        for (await worker.idle(); time < end; await worker.idle()) {
          const { admitAt, scheduleAt } = await client.backend.peek();
          time = Math.min(end, ...[admitAt, scheduleAt].map((at) => (at !== null && at > time ? at : end)));
        }
      } finally {
        await worker.stop();
      }
    },
  };
}
