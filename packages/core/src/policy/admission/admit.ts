import type { Backend } from "../../backend/backend.js";
import type { GateStore } from "../../backend/gate-store.js";
import { drive, type Flow, wait } from "../../support/flow.js";
import { requeued } from "../stages.js";
import { expireJob, hasExpired } from "../transitions.js";
import { concurrencyGate, recallSlots } from "./concurrency.js";
import { Pass, passSize } from "./pass.js";
import { pipelineGate } from "./pipelines.js";
import { singletonGate } from "./singletons.js";
import { strandGate } from "./strands.js";

export interface Admission {
  changed: number;
  /** Another pass would have work at once. Rows that someone else has locked do not count. */
  more: boolean;
}

function* timeGate(pass: Pass): Flow<number> {
  const { now } = pass;
  const due = yield* wait(pass.store.lockDue(passSize));
  yield* pass.write(
    due.map((job) => (hasExpired(job, now) ? expireJob(job, now) : { before: job, after: requeued(job, now) })),
  );
  return due.length;
}

function* runPass(store: GateStore): Flow<Admission> {
  const pass = new Pass(store);
  // Nudges are read before the rows they speak of, so a change that this pass misses keeps its nudge.
  const taken = yield* wait(store.takeNudges(passSize));
  pass.nudges.addAll(taken);
  const due = yield* timeGate(pass);
  yield* recallSlots(pass);
  yield* strandGate(pass);
  yield* singletonGate(pass);
  yield* concurrencyGate(pass);
  yield* pipelineGate(pass);
  const left = pass.nudges.list();
  if (left.length) yield* wait(store.nudge(left));
  const backlog = taken.length >= passSize && (pass.changed > 0 || left.length < taken.length);
  return { changed: pass.changed, more: backlog || due >= passSize || (left.length > 0 && pass.changed > 0) };
}

/**
 * Walks the jobs of nudged keys, and those that are due, through their remaining gates. It decides from rows alone,
 * so there is no counter to drift. Gives `undefined` if another process is doing it.
 */
export const admit = (backend: Backend) => backend.admit((store) => drive(runPass(store)));
