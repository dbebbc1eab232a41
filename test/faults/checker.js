import { isDeepStrictEqual } from "node:util";

function groups(items, keyOf) {
  const grouped = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    if (!grouped.has(key)) grouped.set(key, []);
    grouped.get(key).push(item);
  }
  return grouped;
}

const indexed = (items, keyOf) => new Map(items.map((item) => [keyOf(item), item]));
const claimKey = ({ id, token }) => `${id}:${token}`;
const isFinished = (job) => ["completed", "failed", "cancelled"].includes(job.state);
const hasEffect = ({ name }) => name === "payment" || name === "transfer";
const acknowledged = (history) => history.enqueues.filter((enqueue) => enqueue.answer === "acknowledged");

/**
 * For each claim, the time in which it is known to have been live: from its arrival until its signal last vouched for
 * it, or a write that was then accepted was sent. `enqueue` has the job's keys.
 */
function liveSpans({ claims, vouchers, writes, starts, enqueues }) {
  const bySerial = indexed(enqueues, (enqueue) => enqueue.n);
  const keyed = starts.filter((start) => start.name === "keyed" || start.name.startsWith("isolated"));
  const enqueueOf = new Map(keyed.map((start) => [start.id, bySerial.get(start.n)]));
  const spans = indexed(
    claims.map(({ id, token, received }) => ({ id, token, from: received, to: 0, enqueue: enqueueOf.get(id) })),
    claimKey,
  );
  for (const proof of [...vouchers, ...writes.filter((write) => write.accepted)]) {
    const span = spans.get(claimKey(proof));
    if (span) span.to = Math.max(span.to, proof.at ?? proof.sent);
  }
  return [...spans.values()].filter((span) => span.to >= span.from).sort((a, b) => a.from - b.from);
}

function* overruns(spans, keyOf, limitOf = () => 1) {
  for (const [key, ofKey] of groups(spans, keyOf)) {
    let live = [];
    for (const span of ofKey) {
      live = [...live.filter((other) => other.to > span.from), span];
      if (live.length > limitOf(span)) yield `${key} had live claims on jobs ${live.map(({ id }) => id)} at once`;
    }
  }
}

function* nothingLost(history) {
  const jobs = indexed(history.jobs, (job) => job.id);
  const pipelines = indexed(history.pipelines, (pipeline) => pipeline.id);
  const returned = new Set(history.returns.map(claimKey));
  const runs = groups(history.starts, (start) => start.id);
  // A commit whose reply was lost can leave a payment done, although its handler saw an error.
  const paid = new Set(history.effects.map((effect) => effect.n));
  const cancelled = new Set(history.cancels.map((cancel) => cancel.id));
  const isAccountedFor = (id, since) => {
    const job = jobs.get(id);
    if (job?.state === "cancelled" && cancelled.has(id)) return true;
    if (job?.state === "cancelled") return job.supersededBy !== null && isAccountedFor(job.supersededBy, since);
    if (job?.state === "failed") return job.error !== undefined;
    if (job && !isFinished(job)) return true;
    return runs
      .get(id)
      ?.some((run) => run.at > since && (returned.has(claimKey(run)) || (hasEffect(run) && paid.has(run.n))));
  };
  // A row of the inbox gets its id later.
  const plainJobs = [...history.starts, ...history.jobs].filter(({ name }) => name === "plain");
  const bySerial = indexed(plainJobs, ({ n }) => n);
  for (const { n, id = bySerial.get(n)?.id, name, sent, width, keepCompleted, singleton } of acknowledged(history)) {
    if (name !== "squares") {
      if (!isAccountedFor(id, sent)) yield `job ${id} neither ran to its end after its enqueue nor is visibly failed`;
      else if (keepCompleted && !singleton && !jobs.has(id)) yield `job ${id} was to be kept, and is gone`;
      continue;
    }
    const pipeline = pipelines.get(id);
    const expected = Array.from({ length: width }, (_, part) => part * part);
    if (!pipeline) yield `pipeline ${id} is gone`;
    else if (pipeline.status === "completed" && !isDeepStrictEqual(pipeline.output, expected))
      yield `pipeline ${id} gave ${JSON.stringify(pipeline.output)}`;
  }
}

function* nothingDoubled({ starts, enqueues }) {
  const tries = groups(enqueues, (enqueue) => enqueue.n);
  for (const [what, runs] of groups(starts, ({ name, n, part = 0 }) => `${name} ${n}.${part}`)) {
    const ids = new Set(runs.map((run) => run.id));
    if (ids.size > 1) yield `${what} was stored as jobs ${[...ids]}`;
    if (tries.get(runs[0].n)?.every(({ answer }) => answer === "refused"))
      yield `${what} ran, although its producer was told that it was not stored`;
  }
}

function* noStaleWrite(history, { spans }) {
  const claims = groups(history.claims, (claim) => claim.id);
  const successors = ({ id, token }) => {
    const own = claims.get(id)?.find((claim) => claim.token === token);
    return own ? claims.get(id).filter((claim) => claim.sent > own.received) : [];
  };
  const accepted = history.writes.filter((write) => write.accepted);
  for (const write of accepted) {
    if (successors(write).some((claim) => claim.received < write.sent))
      yield `job ${write.id} took a ${write.kind} from a claim that had been replaced`;
  }
  const endings = [
    ...accepted.filter(({ kind }) => kind === "complete" || kind === "fail"),
    ...history.jobs.filter((job) => job.result).map(({ id, result }) => ({ id, token: result })),
  ];
  for (const [id, ofJob] of groups(endings, (ending) => ending.id)) {
    if (new Set(ofJob.map((ending) => ending.token)).size > 1) yield `job ${id} was ended by two claims`;
    else if (successors(ofJob[0]).length) yield `job ${id} was ended by a claim that was not its last`;
  }
  yield* overruns(spans, (span) => `job ${span.id}`);
}

function* strandOrder(_, { spans }) {
  yield* overruns(spans, (span) => span.enqueue?.strand);
  // An enqueue that went unanswered may have been committed after later ones.
  const ordered = spans.filter((span) => span.enqueue?.answer === "acknowledged");
  for (const [strand, ofStrand] of groups(ordered, (span) => span.enqueue.strand)) {
    for (const [i, span] of ofStrand.entries()) {
      const before = ofStrand[i - 1];
      if (before?.enqueue.n > span.enqueue.n) yield `${strand} gave out job ${before.id} before job ${span.id}`;
    }
  }
}

function* limitsHold(_, { spans }) {
  yield* overruns(spans, (span) => span.enqueue?.singleton);
  yield* overruns(
    spans,
    (span) => span.enqueue?.limitKey,
    (span) => span.enqueue.limit,
  );
  yield* overruns(
    spans,
    (span) => span.enqueue?.secondKey,
    (span) => span.enqueue.secondLimit,
  );
}

function* effectsOnce({ enqueues, effects, starts, jobs }) {
  const rows = groups(effects, (effect) => effect.n);
  const stored = indexed(jobs, (job) => job.id);
  const payments = groups(starts.filter(hasEffect), (start) => start.n);
  const receipts = groups(starts, (start) => (start.name === "receipt" ? start.n : undefined));
  const lostReceipts = jobs.filter((job) => job.name === "receipt" && job.state !== "completed").length;
  let missingReceipts = 0;
  for (const enqueue of enqueues.filter(hasEffect)) {
    const { n } = enqueue;
    const id = enqueue.id ?? payments.get(n)?.[0].id;
    const job = stored.get(id);
    const due = id && (!job || job.state === "completed") ? 1 : 0;
    const made = rows.get(n) ?? [];
    if (made.length !== due) yield `payment ${n} has ${made.length} effect(s) and should have ${due}`;
    else if (due && job && job.result !== made[0].token) yield `payment ${n} has the effect of another claim`;
    if (enqueue.name !== "payment") continue;
    if (!due && receipts.has(n)) yield `payment ${n} was rolled back, but its receipt ran`;
    if (due && !receipts.has(n) && ++missingReceipts > lostReceipts) yield `payment ${n} has no receipt`;
  }
}

/** A step's result is the token of the claim that did its work. */
function* stepsOnce({ stepWork, stepResults, claims }) {
  const received = new Map(claims.map((claim) => [claimKey(claim), claim.received]));
  const work = groups(stepWork, ({ id, step }) => `${id} ${step}`);
  for (const [key, [{ id, step, result }, ...later]] of groups(stepResults, ({ id, step }) => `${id} ${step}`)) {
    if (later.some((one) => one.result !== result)) yield `step ${step} of job ${id} gave two results`;
    const storedBy = received.get(claimKey({ id, token: result }));
    if (work.get(key)?.some((one) => received.get(claimKey(one)) > storedBy))
      yield `step ${step} of job ${id} ran again after it was stored`;
  }
}

function* ordersOnce({ starts, stepResults, effects, jobs }) {
  const rows = groups(effects, (effect) => effect.n);
  const paid = indexed(
    stepResults.filter(({ step }) => step === "pay"),
    ({ n }) => n,
  );
  const [orders, letters] = ["order", "letter"].map((name) =>
    groups(jobs, (job) => (job.name === name ? job.n : undefined)),
  );
  for (const n of new Set(starts.filter(({ name }) => name === "order").map((start) => start.n))) {
    const made = rows.get(n) ?? [];
    // An order whose worker was lost too often may have failed just after its payment, and never have been told.
    if (made.length > 1 || (paid.has(n) && made[0]?.token !== paid.get(n).result))
      yield `order ${n} has ${made.length} effect(s), and should have the one of its stored step`;
    const due = orders.get(n)?.[0].state === "failed" ? 1 : 0;
    const sent = letters.get(n)?.length ?? 0;
    if (sent !== due) yield `order ${n} has ${sent} dead letter(s) and should have ${due}`;
  }
}

/** The steps of an order that have an undo, and then those undos, in the one order in which they may run. */
const course = ["reserve", "pay", "undo send", "undo pay", "undo reserve"];

function* undosOnce({ starts, claims, stepWork, undoWork, undoable, effects, jobs }) {
  const received = new Map(claims.map((claim) => [claimKey(claim), claim.received]));
  const rows = groups(effects, (effect) => effect.n);
  const stored = indexed(jobs, (job) => job.id);
  const [worked, undid, steps] = [stepWork, undoWork, undoable].map((items) => groups(items, ({ id }) => id));
  for (const { id, n } of indexed(
    starts.filter(({ name }) => name === "order"),
    ({ id }) => id,
  ).values()) {
    const job = stored.get(id);
    if (job && !isFinished(job)) continue;
    const unwound = job !== undefined && job.state !== "completed";
    const [work, undos] = [worked.get(id) ?? [], undid.get(id) ?? []];
    const [refunds, due] = [rows.get(-n)?.length ?? 0, unwound && rows.has(n) ? 1 : 0];
    if (refunds !== due) yield `order ${n} has ${refunds} refund(s) and should have ${due}`;

    const owed = unwound ? (steps.get(id) ?? []) : [];
    const matches = (one) => (other) => one.step === other.step && one.result === other.result;
    for (const step of owed) if (!undos.some(matches(step))) yield `step ${step.step} of order ${n} was not undone`;
    for (const undo of undos) if (!owed.some(matches(undo))) yield `step ${undo.step} of order ${n} was undone wrongly`;
    if (unwound && work.length && !owed.length) yield `order ${n} has a step in doubt that was not finished`;

    // A worker that thaws may still do work for a claim that it has lost, so the claim counts before the time.
    const places = [...work, ...undos.map((undo) => ({ ...undo, step: `undo ${undo.step}` }))]
      .sort((a, b) => received.get(claimKey(a)) - received.get(claimKey(b)) || a.at - b.at)
      .map(({ step }) => course.indexOf(step));
    const back = places.findIndex((place, i) => place < places[i - 1]);
    if (back > 0) yield `order ${n} ran ${course[places[back]]} after ${course[places[back - 1]]}`;
  }
}

function* nothingStuck({ jobs, pipelines, faults, deaths }) {
  for (const job of jobs) if (!isFinished(job)) yield `job ${job.id} is still ${job.state}`;
  const broken = new Set(jobs.filter((job) => job.state === "failed").map((job) => job.pipelineId));
  for (const { id, status } of pipelines) {
    if (status !== (broken.has(id) ? "halted" : "completed")) yield `pipeline ${id} is ${status}`;
  }
  for (const { name, unresolved } of faults) if (unresolved) yield `after "${name}" the suite ${unresolved}`;
  for (const { status, stderr } of deaths) yield `a worker ended by itself with ${status}: ${stderr}`;
}

function* promptTakeover({ faults }, { longestDelay }) {
  for (const { name, delay } of faults) {
    if (delay > longestDelay) yield `"${name}" delayed the others by ${Math.round(delay)} ms`;
  }
}

const properties = {
  nothingLost,
  nothingDoubled,
  noStaleWrite,
  strandOrder,
  limitsHold,
  effectsOnce,
  stepsOnce,
  ordersOnce,
  undosOnce,
  nothingStuck,
  promptTakeover,
};

/** Gives the violations of each property that has any. */
export function check(history, { longestDelay = Infinity, only = Object.keys(properties) } = {}) {
  const context = { spans: liveSpans(history), longestDelay };
  const found = only.map((name) => [name, [...properties[name](history, context)]]);
  return Object.fromEntries(found.filter(([, violations]) => violations.length));
}
