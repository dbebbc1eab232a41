import type { Change, Suspension } from "../../backend/job.js";
import type { StepGateStore } from "../../backend/steps.js";
import { groupBy } from "../../support/collections.js";
import { type Flow, wait } from "../../support/flow.js";
import { administerJob } from "../administration.js";
import { discardNudge, parseSweep, type Sweep, sweepKey } from "../effects.js";
import { rescheduled } from "../stages.js";
import { type Pass, passSize } from "./pass.js";

const shareOf = (count: number) => Math.max(2, Math.floor(passSize / count));

/** Gives the sweeps that have no child left to cancel. */
function* cancelChildren(pass: Pass, store: StepGateStore, sweeps: Sweep[]): Flow<Sweep[]> {
  const journals = [...new Set(sweeps.flatMap((sweep) => (sweep.cancelsRound === undefined ? [] : sweep.journal)))];
  if (!journals.length) return sweeps;
  const share = shareOf(journals.length);
  const found = groupBy(yield* wait(store.liveChildren(journals, share)), (one) => one.journal);
  const childrenOf = ({ journal, cancelsRound = -1 }: Sweep) =>
    (found.get(journal) ?? []).flatMap(({ round, childId }) => (round <= cancelsRound ? (childId as string) : []));
  const locked = yield* pass.lock([...new Set(sweeps.flatMap(childrenOf))]);
  yield* pass.write(
    [...locked.values()].flatMap((job) => administerJob(job, { kind: "cancel", withCaller: true }, pass.now) ?? []),
  );
  return sweeps.filter((sweep) => {
    const children = childrenOf(sweep);
    if (children.some((id) => !locked.has(id))) pass.stuck.add("journal", sweepKey(sweep));
    else if (children.length === share) pass.nudges.add("journal", sweepKey(sweep));
    else return true;
    return false;
  });
}

function* sweepJournals(pass: Pass, store: StepGateStore): Flow<void> {
  const sweeps = yield* cancelChildren(pass, store, pass.nudges.take("journal").map(parseSweep));
  const journals = [...new Set(sweeps.flatMap((sweep) => (sweep.discards ? sweep.journal : [])))];
  if (!journals.length) return;
  for (const journal of yield* wait(store.discard(journals))) pass.nudges.addAll([discardNudge(journal)]);
  pass.otherChanges++;
}

function* answerWaits(pass: Pass, store: StepGateStore): Flow<void> {
  const events = pass.nudges.take("event");
  if (!events.length) return;
  const share = shareOf(events.length);
  const waits = yield* wait(store.openWaits(events, share));
  if (!waits.length) return;
  const answered = new Set(yield* wait(store.answer(waits)));
  pass.otherChanges += answered.size;
  for (const [event, ofEvent] of groupBy(waits, (one) => one.event)) {
    for (const { name, journal } of ofEvent) {
      if (answered.has(name)) pass.nudges.add("resume", journal);
      else pass.stuck.add("event", event);
    }
    if (ofEvent.length === share) pass.nudges.add("event", event);
  }
}

/**
 * Each run reads all of a job's steps. So while a job has many waits open, an answer is kept a millisecond for each
 * step, and shares a run with those that follow it. Otherwise n children would cost n runs of n steps.
 */
const gathering = ({ waiting, size }: Suspension) => (waiting > 8 ? Math.min(size, 5000) : 0);

function* resumeJobs(pass: Pass, store: StepGateStore): Flow<void> {
  const journals = pass.nudges.take("resume");
  if (!journals.length) return;
  // A job that is running is passed over. If it goes on to suspend, that leaves another nudge.
  const answered = yield* wait(store.answered(journals));
  const locked = yield* pass.lock(answered.map(({ jobId }) => jobId));
  const changes: Change[] = [];
  for (const { journal, jobId, awaitsMore } of answered) {
    const job = locked.get(jobId);
    if (!job) pass.stuck.add("resume", journal);
    if (!job?.settings.suspension || job.stage !== "time" || job.settings.journal?.name !== journal) continue;
    const runAt = pass.now + (awaitsMore ? gathering(job.settings.suspension) : 0);
    if (runAt < job.runAt) changes.push({ before: job, after: rescheduled(job, runAt, pass.now) });
  }
  yield* pass.write(changes);
}

/** Cancels the children of cancelled jobs, deletes journals, and wakes the jobs whose events have come. */
export function* stepGate(pass: Pass): Flow<void> {
  const store = pass.store.steps;
  yield* sweepJournals(pass, store);
  yield* answerWaits(pass, store);
  yield* resumeJobs(pass, store);
}
