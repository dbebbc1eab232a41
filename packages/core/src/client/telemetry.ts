import type { Tracing } from "../runtime/runtime.js";
import type { Worker } from "../worker/worker.js";
import type { Client } from "./client.js";

/** Hooks for tracing and metrics. `@strandwork/core/otel` makes one. */
export interface Telemetry extends Tracing {
  /** Called with each of the client's workers before it starts. */
  watch?(worker: Worker): void;
  /** Returns a function that the client calls when it closes. */
  attach(client: Client): () => void;
}
