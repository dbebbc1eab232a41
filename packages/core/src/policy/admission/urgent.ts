import { type Flow, wait } from "../../support/flow.js";
import type { Pass } from "./pass.js";
import { wake } from "./time.js";

const perGate = 200;

/**
 * Nudges and due jobs are taken in their order of arrival. While there are more than one pass can take, this adds the
 * jobs that a worker on these queues would claim first, so that priority counts at the gates too.
 */
export function* addUrgentJobs(pass: Pass, queues: string[]): Flow<void> {
  const { store, now, nudges } = pass;
  if (!queues.length) return;
  const due = yield* wait(store.firstWaiters(queues, "time", perGate));
  const locked = yield* pass.lock(due.map((job) => job.id));
  yield* wake(
    pass,
    [...locked.values()].filter((job) => job.wakeAt !== null && job.wakeAt <= now),
  );
  for (const gate of ["strand", "singleton", "concurrency"] as const) {
    for (const job of yield* wait(store.firstWaiters(queues, gate, perGate)))
      nudges.add(gate, gate === "concurrency" ? job.line : job[gate]);
  }
}
