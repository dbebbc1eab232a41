import type { Change, Job, Stage } from "../../backend/job.js";
import { groupBy } from "../../support/collections.js";
import { type Flow, wait } from "../../support/flow.js";
import { keysOf } from "../lines.js";
import { moved } from "../stages.js";
import { type Pass, passSize } from "./pass.js";
import { Slots, slotsFor } from "./slots.js";

function* moveAll(pass: Pass, locked: Map<string, Job>, from: Stage, to: Stage): Flow<void> {
  const jobs = [...locked.values()].filter((job) => job.stage === from);
  yield* pass.write(jobs.map((job) => ({ before: job, after: moved(job, to) })));
}

function* lockReady(pass: Pass, key: string) {
  const ids = (yield* wait(pass.store.jobsOfKeys([key], "ready", passSize))).map((job) => job.id);
  ids.push(...((yield* wait((yield* pass.linesInUse())?.readyOfKey(key, passSize))) ?? []));
  const locked = yield* pass.lock(ids);
  return { locked, busy: locked.size < ids.length, full: ids.length >= passSize };
}

/** Takes back all the key's slots that are not yet claimed. None is given out again until the last is back. */
function* recallKey(pass: Pass, key: string): Flow<void> {
  const { locked, busy, full } = yield* lockReady(pass, key);
  yield* moveAll(pass, locked, "ready", "concurrency");
  // A line that the change has stopped gives up what its other keys keep for it.
  for (const { name } of (yield* wait((yield* pass.linesInUse())?.reservers([key]))) ?? [])
    pass.nudges.add("concurrency", name);
  pass.nudges.add(full ? "limit" : "concurrency", key);
  if (full) pass.recalling.add(key);
  else if (busy) pass.nudges.add("recall", key);
}

/** Waits for a job that a recall could not lock. Recalling the others again meanwhile would never come to rest. */
function* resumeRecall(pass: Pass, key: string): Flow<void> {
  const { busy, full } = yield* lockReady(pass, key);
  // With so many admitted under the new limit, the job may be further back, and it was counted among them.
  if (busy || !full) pass.nudges.add(busy ? "recall" : "limit", key);
}

function* moveQueue(pass: Pass, queue: string, from: "ready" | "concurrency" | "paused"): Flow<void> {
  const ids = yield* wait(pass.store.keyedJobsOfQueue(queue, from, passSize));
  const locked = yield* pass.lock(ids);
  yield* moveAll(pass, locked, from, from === "paused" ? "concurrency" : "paused");
  if (locked.size < ids.length || ids.length >= passSize) pass.nudges.add("queue", queue);
}

/** Takes back slots that were given before a limit changed or a queue was paused, and undoes a pause. */
export function* recallSlots(pass: Pass): Flow<void> {
  for (const key of pass.nudges.take("recall")) yield* resumeRecall(pass, key);
  for (const key of pass.nudges.take("limit")) yield* recallKey(pass, key);
  for (const queue of pass.nudges.take("queue")) {
    if ((yield* pass.pausedQueues()).has(queue)) {
      // Its waiters step aside too, or one that does not fit would hold up those of other queues.
      for (const stage of ["ready", "concurrency"] as const) yield* moveQueue(pass, queue, stage);
    }
    // Those of its jobs that no worker takes stay aside.
    else if (yield* pass.roster()) pass.nudges.add("served", "");
    else yield* moveQueue(pass, queue, "paused");
  }
}

/** The keys that may have room for more. Those that are `held` had every waiter so far locked by someone else. */
type Unfilled = { open: string[]; held: string[] };

/** Admits among the first `depth` waiters of each key. */
function* admitWaiters(pass: Pass, keys: string[], depth: number, unfilled: Unfilled): Flow<void> {
  const waiters = yield* wait(pass.store.jobsOfKeys(keys, "concurrency", depth));
  if (!waiters.length) return;
  const lines = groupBy(waiters, (waiter) => waiter.line as string);
  const locked = yield* pass.lock(waiters.map((waiter) => waiter.id));
  const mayStart = yield* pass.prospects();
  const slotsOf = yield* slotsFor(pass, [...locked.values()].flatMap(keysOf));

  const changes: Change[] = [];
  for (const [key, line] of lines) {
    const slots = slotsOf.get(key) ?? new Slots();
    const before = changes.length;
    const allPassed = line.every(({ id }) => {
      const job = locked.get(id);
      // An application's open transaction may hold this waiter, and must not hold up those behind it.
      if (job?.stage !== "concurrency") {
        pass.stuck.add("concurrency", key);
        return true;
      }
      if (!mayStart(job)) return changes.push({ before: job, after: moved(job, "paused") });
      if (slots.roomFor(job.settings) <= 0) return false;
      slots.admitted++;
      return changes.push({ before: job, after: moved(job, "ready") });
    });
    if (allPassed && line.length === depth) unfilled[changes.length > before ? "open" : "held"].push(key);
  }
  yield* pass.write(changes);
}

/** For keys at which no line waits. */
export function* concurrencyGate(pass: Pass, nudged: string[]): Flow<void> {
  let keys: Unfilled = { open: nudged, held: [] };
  const shareOf = (depth: number, count: number) => Math.max(2, Math.min(depth, Math.floor(passSize / count)));
  // Usually one slot has come free, so the first look is shallow however many jobs wait.
  for (const depth of [2, 32, passSize]) {
    const { open, held } = keys;
    keys = { open: [], held: [] };
    if (open.length) yield* admitWaiters(pass, open, shareOf(depth, open.length), keys);
    // A few at a time, or many such keys would leave each so small a share that it never got past its locked waiters.
    const heldDepth = Math.max(32, shareOf(depth, held.length));
    while (held.length) yield* admitWaiters(pass, held.splice(0, Math.ceil(passSize / heldDepth)), heldDepth, keys);
  }
  for (const key of keys.open) pass.nudges.add("concurrency", key);
}
