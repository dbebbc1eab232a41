function tally(items, keyOf) {
  const counts = {};
  for (const item of items) counts[keyOf(item)] = (counts[keyOf(item)] ?? 0) + 1;
  return counts;
}

/** The numbers that show how hard a run was. */
export function summarise({ enqueues, starts, writes, faults, jobs, effects, pipelines, errors, stepWork, undoWork }) {
  const delays = faults.flatMap(({ delay }) => delay ?? []).sort((a, b) => a - b);
  const delayAt = (share) => Math.round(delays[Math.ceil(delays.length * share) - 1] ?? 0);
  return {
    jobsRun: new Set(starts.map((start) => start.id)).size,
    runs: starts.length,
    enqueues: tally(enqueues, (enqueue) => enqueue.answer),
    workflows: new Set(stepWork.map((work) => work.id)).size,
    undone: new Set(undoWork.map((work) => work.id)).size,
    cancelledOrders: jobs.filter(({ name, state }) => name === "order" && state === "cancelled").length,
    effects: effects.length,
    pipelines: tally(pipelines, (pipeline) => pipeline.status),
    failed: tally(
      jobs.filter((job) => job.state === "failed"),
      (job) => job.error,
    ),
    writesRefused: writes.filter((write) => !write.accepted).length,
    workerErrors: tally(errors, (error) => error.code ?? error.message),
    faults: faults.length,
    faultsByKind: tally(faults, (fault) => fault.name),
    heldWriteLock: faults.filter((fault) => fault.heldWriteLock).length,
    takeover: { count: delays.length, median: delayAt(0.5), p90: delayAt(0.9), longest: delayAt(1) },
  };
}
