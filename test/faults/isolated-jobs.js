import { defineJob } from "@strandwork/core";
import { now } from "./time.js";

const module = new URL("isolated-handler.js", import.meta.url);

export const isolatedJobs = ["thread", "process"].map((kind) =>
  defineJob({ name: `isolated ${kind}`, backoff: 20, isolate: { module, kind } }),
);

/** Keeps the journal for isolated handlers, which have no way to the worker's. */
export const recordIsolated =
  (host) =>
  async ({ name, jobs: [{ id, payload }] }, next) => {
    if (!name.startsWith("isolated")) return next();
    const token = host.tokens.get(id);
    host.record({ type: "started", at: now(), id, token, name, n: payload.n });
    await next();
    host.record({ type: "returned", id, token });
    return token;
  };
