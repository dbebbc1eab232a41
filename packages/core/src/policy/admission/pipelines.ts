import type { PipelineGateStore } from "../../backend/gate-store.js";
import type { NewJob } from "../../backend/job.js";
import type { Pipeline } from "../../backend/pipelines.js";
import { groupBy } from "../../support/collections.js";
import { type Flow, wait } from "../../support/flow.js";
import { administerJob } from "../administration.js";
import { haltOf } from "../halting.js";
import { newRow } from "../new-row.js";
import { nudgesOnInsert } from "../nudges.js";
import { doneTopic, endPipeline, isUnderWay, outputTopic, pipelineNudge } from "../pipeline.js";
import { type Pass, passSize } from "./pass.js";

function* enqueue(pass: Pass, store: PipelineGateStore, jobs: NewJob[]): Flow<void> {
  if (!jobs.length) return;
  const rows = jobs.map((job) => newRow(job, pass.now));
  yield* wait(store.insert(rows));
  pass.nudges.addAll(nudgesOnInsert(rows));
  pass.changed += rows.length;
}

/**
 * Moves a fan-in's mark past the arrivals that follow it without a gap, so that each arrival is passed once however
 * wide the fan is. Gives the job that it opens, or `"later"` if it stopped only to keep the pass short.
 */
function* advance(store: PipelineGateStore, pipelineId: string, topic: string): Flow<NewJob | "later" | undefined> {
  const fanIn = yield* wait(store.fanIn(pipelineId, topic));
  if (!fanIn) return;
  let { arrived } = fanIn;
  let gap = false;
  for (let size = 16; !gap && arrived < fanIn.width && size <= 16 * passSize; size *= 4) {
    const from = arrived;
    for (const position of yield* wait(store.positions(pipelineId, topic, from, size))) {
      if (position === arrived) arrived++;
    }
    gap = arrived < from + size;
  }
  if (arrived > fanIn.arrived) yield* wait(store.advance({ ...fanIn, arrived }));
  if (arrived === fanIn.width) return fanIn.job;
  return gap ? undefined : "later";
}

/** Says whether it must be looked at again. */
function* halt(pass: Pass, store: PipelineGateStore, pipeline: Pipeline): Flow<boolean> {
  const { id, name, plan } = pipeline;
  const failure = yield* wait(store.firstFailure(id));
  if (!failure) return true;
  const { reason, haltCode } = haltOf(failure);
  if (!(yield* wait(store.end({ ...endPipeline(pipeline, "halted", pass.now), reason, haltCode })))) return true;
  // A step's failure has no code here, since the job's schema may refuse a field that it has never been sent.
  const code = haltCode === "unknown_shape" ? haltCode : undefined;
  const payload = JSON.stringify({ id, name, run: pipeline.number, reason, code });
  if (plan.onHalt) yield* enqueue(pass, store, [{ ...plan.onHalt, payload }]);
  return false;
}

/** Completes those of the runs that have nothing left to do. Gives those that must halt instead. */
function* conclude(pass: Pass, store: PipelineGateStore, pipelines: Map<string, Pipeline>): Flow<Pipeline[]> {
  if (!pipelines.size) return [];
  const completed: Pipeline[] = [];
  const halting: Pipeline[] = [];
  for (const { id, failed } of yield* wait(store.idle([...pipelines.keys()]))) {
    const pipeline = pipelines.get(id) as Pipeline;
    if (failed) halting.push(pipeline);
    else completed.push(endPipeline(pipeline, "completed", pass.now));
  }
  const written = new Set(completed.length ? yield* wait(store.complete(completed)) : []);
  for (const { id } of completed) if (!written.has(id)) pass.nudges.addAll([pipelineNudge(id)]);
  return halting;
}

/** Also catches the jobs that a step created while the pipeline was being cancelled. */
function* cancelJobs(pass: Pass, store: PipelineGateStore, id: string): Flow<boolean> {
  const ids = yield* wait(store.liveJobs(id, passSize));
  const locked = yield* pass.lock(ids);
  const changes = [...locked.values()].flatMap((job) => administerJob(job, { kind: "cancel" }, pass.now) ?? []);
  yield* pass.write(changes);
  // A job that unwinds has not ended, and so leaves no nudge for the next page.
  return locked.size < ids.length || (ids.length === passSize && changes.length > 0);
}

/** Counts as a change, so that the next pass follows at once. */
function postpone(pass: Pass, key: string) {
  pass.changed++;
  pass.nudges.add("pipeline", key);
}

/** A fan-in, a cancel or a halt costs a few statements of its own, so a pass takes only this many. */
const singlesPerPass = passSize / 5;

export function* pipelineGate(pass: Pass): Flow<void> {
  const store = pass.store.pipelines;
  const nudged = groupBy(pass.nudges.take("pipeline"), (key) => key.slice(0, key.indexOf("/")));
  if (!nudged.size) return;
  let budget = singlesPerPass;
  const ids = [...nudged.keys()];
  for (const id of ids.splice(2 * passSize)) for (const key of nudged.get(id) ?? []) postpone(pass, key);

  function* singly(id: string, mustRepeat: Flow<boolean>): Flow<void> {
    if (budget-- <= 0) postpone(pass, pipelineNudge(id).key);
    else if (yield* mustRepeat) pass.nudges.addAll([pipelineNudge(id)]);
  }

  const mayBeOver = new Map<string, Pipeline>();
  const opened: NewJob[] = [];
  for (const pipeline of yield* wait(store.get(ids))) {
    const { id } = pipeline;
    if (pipeline.status === "cancelled") yield* singly(id, cancelJobs(pass, store, id));
    if (!isUnderWay(pipeline)) continue;
    mayBeOver.set(id, pipeline);
    for (const key of nudged.get(id) ?? []) {
      const topic = key.slice(id.length + 1);
      if (topic === doneTopic || topic === outputTopic) continue;
      const job = budget-- > 0 ? yield* advance(store, id, topic) : "later";
      if (job) mayBeOver.delete(id);
      if (job === "later") postpone(pass, key);
      else if (job) opened.push(job);
    }
  }
  yield* enqueue(pass, store, opened);
  // Afresh, so that a stream of arrivals cannot keep a run from halting.
  budget = singlesPerPass;
  for (const pipeline of yield* conclude(pass, store, mayBeOver))
    yield* singly(pipeline.id, halt(pass, store, pipeline));
}
