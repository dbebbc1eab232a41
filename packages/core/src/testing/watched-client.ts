import { type Client, type ClientOptions, clientOptions, createClient } from "../client/client.js";
import type { Telemetry } from "../client/telemetry.js";
import type { Middleware } from "../job/context.js";
import { guardedLogger, type Logger } from "../runtime/logger.js";
import { defuse } from "../support/callbacks.js";
import { parse } from "../support/input.js";
import { type WaitOptions, waitOptions } from "../support/time.js";
import type { Worker } from "../worker/worker.js";
import { TestFailures } from "./test-failures.js";
import { unservedChild } from "./unserved-children.js";

/** The user's own telemetry, with the code that it wraps watched. */
function watching(failures: TestFailures, own: Telemetry | undefined, onWorker: (worker: Worker) => void): Telemetry {
  return {
    attach: (client) => (own ? own.attach(client) : () => {}),
    enqueue: (jobs, store) => (own ? own.enqueue(jobs, store) : store()),
    middleware: (context, next) => (own ? own.middleware(context, () => failures.watch(next)) : failures.watch(next)),
    step: (step, work) => (own?.step ? own.step(step, () => failures.watch(work)) : failures.watch(work)),
    log: own?.log?.bind(own),
    currentTrace: own?.currentTrace?.bind(own),
    watch(worker) {
      onWorker(worker);
      return own?.watch?.(worker);
    },
  };
}

/** A middleware may swallow what the handler, or a middleware inside it, throws. */
const watchedLayer = (failures: TestFailures, layer: Middleware): Middleware =>
  typeof layer === "function" ? (context, next) => layer(context, () => defuse(failures.watch(next))) : layer;

/** What a job's cleanup throws goes only to the log. */
const watchedLogger = (failures: TestFailures, logger: Logger): Logger => ({
  debug: logger.debug.bind(logger),
  info: logger.info.bind(logger),
  error: logger.error.bind(logger),
  warn(details, message) {
    if ("err" in details) failures.see({ error: details.err });
    return logger.warn(details, message);
  },
});

/** A wait for a job that the stopped workers will never finish ends with the failure. */
function endWithFailure<T>(failures: TestFailures, part: { wait(id: string, options?: WaitOptions): Promise<T> }) {
  const wait = part.wait.bind(part);
  part.wait = (id, options = {}) =>
    failures.tell((failed) => {
      const { signal } = parse(waitOptions, options);
      return wait(id, { ...options, signal: signal ? AbortSignal.any([signal, failed]) : failed });
    });
}

/** A client whose workers stop at a failed assertion or an unserved child, and whose waiting calls then reject with it. */
export function watchedClient(options: ClientOptions & { logger: Logger }): Client {
  const { telemetry } = parse(clientOptions, options);
  const stops = new Set<Worker["stop"]>();
  const failures = new TestFailures(guardedLogger(options.logger, false), () =>
    Promise.all(Array.from(stops, (stop) => stop({ grace: 0 }))),
  );
  let closing = false;

  function watchWorker(worker: Worker) {
    const [idle, stop, drainWithin] = [
      worker.idle.bind(worker),
      worker.stop.bind(worker),
      worker.drainWithin.bind(worker),
    ];
    stops.add(stop);
    // These tell of what middleware does not see: hooks, listeners, schemas and the items of a batch.
    for (const event of ["retrying", "failed", "error"] as const) worker.on(event, failures.see);
    worker.on("stopped", () => stops.delete(stop));
    worker.idle = () =>
      failures.tell(async () => {
        await idle();
        const unserved = await unservedChild(options.backend, worker.id);
        if (unserved) failures.fail(unserved);
      });
    // A stop that rejected would keep `close` from closing the rest.
    worker.stop = (how) => (closing ? stop(how) : failures.tell(() => stop(how)));
    worker.drainWithin = (budget) => failures.tell(() => drainWithin(budget).finally(stop));
  }

  const client = createClient({
    ...options,
    logger: watchedLogger(failures, options.logger),
    telemetry: watching(failures, telemetry, watchWorker),
  });
  const [startWorker, close] = [client.startWorker.bind(client), client.close.bind(client)];
  client.startWorker = (given) =>
    startWorker(
      Array.isArray(given?.middleware)
        ? { ...given, middleware: given.middleware.map((layer) => watchedLayer(failures, layer)) }
        : given,
    );
  client.close = () => {
    closing = true;
    return failures.tell(close);
  };
  endWithFailure(failures, client.jobs);
  endWithFailure(failures, client.pipelines);
  return client;
}
