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

/**
 * Every enqueue nudges its key, so a backlog of nudges mostly repeats itself. A key is looked at once in a pass,
 * however many of its nudges were taken. Says whether some may be left.
 */
function* takeNudges(pass: Pass): Flow<boolean> {
  for (let round = 0; round < 20 && pass.nudges.size <= passSize; round++) {
    const taken = yield* wait(pass.store.takeNudges(passSize));
    pass.nudges.addAll(taken);
    if (taken.length < passSize) return false;
  }
  return true;
}

function* runPass(store: GateStore): Flow<Admission> {
  const pass = new Pass(store);
  // Nudges are read before the rows they speak of, so a change that this pass misses keeps its nudge.
  const someLeft = yield* takeNudges(pass);
  const keys = pass.nudges.size;
  const due = yield* timeGate(pass);
  yield* recallSlots(pass);
  yield* strandGate(pass);
  yield* singletonGate(pass);
  yield* concurrencyGate(pass);
  yield* pipelineGate(pass);
  const left = pass.nudges.list();
  if (left.length) yield* wait(store.nudge(left));
  const backlog = someLeft && (pass.changed > 0 || left.length < keys || keys <= passSize);
  return { changed: pass.changed, more: backlog || due >= passSize || (left.length > 0 && pass.changed > 0) };
}

/**
 * Walks the jobs of nudged keys, and those that are due, through their remaining gates. It decides from rows alone,
 * so there is no counter to drift. Gives `undefined` if another process is doing it.
 */
export const admit = (backend: Backend) => backend.admit((store) => drive(runPass(store)));
