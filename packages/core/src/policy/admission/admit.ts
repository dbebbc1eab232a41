import type { Backend } from "../../backend/backend.js";
import type { GateStore } from "../../backend/gate-store.js";
import { drive, type Flow, wait } from "../../support/flow.js";
import { NudgeSet } from "../nudges.js";
import { requestedCancels } from "./cancels.js";
import { concurrencyGate, recallSlots } from "./concurrency.js";
import { lineGate } from "./lines/gate.js";
import type { Demand } from "./lines/windows.js";
import { Pass, passSize } from "./pass.js";
import { pipelineGate } from "./pipelines.js";
import { changeRoster, followRoster, type RosterChange } from "./roster.js";
import { singletonGate } from "./singletons.js";
import { stepGate } from "./steps.js";
import { strandGate } from "./strands.js";
import { timeGate } from "./time.js";
import { addUrgentJobs } from "./urgent.js";

export interface Admission {
  changed: number;
  /** Another pass would have work at once. Rows that someone else has locked do not count. */
  more: boolean;
}

/** Up to this many stuck keys cost a pass little, and are tried again with the next. */
const fewStuck = 100;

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

/** Stores the keys that are left. Gives how many the next pass will take, and how many were deferred. */
function* storeLeft(pass: Pass, wereDeferred: NudgeSet): Flow<{ left: number; deferred: number }> {
  const { store, nudges } = pass;
  const stuck = pass.stuck.list().filter((nudge) => !nudges.has(nudge));
  const newlyStuck = stuck.filter((nudge) => !wereDeferred.has(nudge));
  const few = newlyStuck.length <= fewStuck;
  if (few) nudges.addAll(newlyStuck);
  const left = nudges.list();
  const deferred = stuck.filter((nudge) => !nudges.has(nudge));
  if (left.length) yield* wait(store.nudge(left));
  if (deferred.length) yield* wait(store.deferred.add(deferred));
  return { left: left.length, deferred: deferred.length };
}

function* runPass(
  store: GateStore,
  queues: string[],
  demands: Demand[],
  roster?: RosterChange,
): Flow<Admission & { expired: number }> {
  const pass = new Pass(store);
  // Nudges are read before the rows they speak of, so a change that this pass misses keeps its nudge.
  const someLeft = yield* takeNudges(pass);
  const keys = pass.nudges.size;
  const retries = keys > 0 ? fewStuck : passSize;
  const retried = yield* wait(store.deferred.take(retries));
  const wereDeferred = new NudgeSet();
  for (const nudges of [wereDeferred, pass.nudges]) nudges.addAll(retried);
  if (roster) yield* changeRoster(pass, roster);
  const prospectsChanged = (["queue", "served", "unserved"] as const).some((kind) => pass.nudges.hasAny(kind));
  yield* requestedCancels(pass);
  const someDue = yield* timeGate(pass);
  if (someLeft || someDue) yield* addUrgentJobs(pass, queues);
  yield* stepGate(pass);
  yield* recallSlots(pass);
  yield* followRoster(pass);
  yield* strandGate(pass);
  yield* singletonGate(pass, prospectsChanged);
  yield* concurrencyGate(pass, yield* lineGate(pass, demands));
  yield* pipelineGate(pass);
  const { left, deferred } = yield* storeLeft(pass, wereDeferred);
  const { changed, expired } = pass;
  const backlog = someLeft && (changed > 0 || left < keys || keys <= passSize);
  const comingFree = retried.length >= retries && deferred < wereDeferred.size;
  return { changed, expired, more: backlog || someDue || comingFree || (left > 0 && changed + pass.otherChanges > 0) };
}

/** `admit`, by a worker on these queues. */
export const admitFor = (backend: Backend, queues: string[], demands: Demand[] = [], roster?: RosterChange) =>
  backend.admit((store) => drive(runPass(store, queues, demands, roster)));

/**
 * Walks the jobs of nudged keys, and those that are due, through their remaining gates. It decides from rows alone,
 * so there is no counter to drift. Gives `undefined` if another process is doing it.
 */
export async function admit(backend: Backend): Promise<Admission | undefined> {
  const admission = await admitFor(backend, []);
  return admission && { changed: admission.changed, more: admission.more };
}
