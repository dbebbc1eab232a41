import type { Job } from "../../backend/job.js";
import { type Flow, wait } from "../../support/flow.js";
import { requeued } from "../stages.js";
import { expireJob, hasExpired } from "../transitions.js";
import { type Pass, passSize } from "./pass.js";

/** Moves on locked jobs whose `wakeAt` has come. */
export function* wake(pass: Pass, due: Job[]): Flow<void> {
  const { now } = pass;
  pass.expired += due.filter((job) => hasExpired(job, now)).length;
  yield* pass.write(
    due.map((job) => (hasExpired(job, now) ? expireJob(job, now) : { before: job, after: requeued(job, now) })),
  );
}

/** Says whether more jobs may be due. */
export function* timeGate(pass: Pass): Flow<boolean> {
  const due = yield* wait(pass.store.lockDue(passSize));
  yield* wake(pass, due);
  return due.length >= passSize;
}
