const startOf = (history, { n, name }) => history.starts.find((start) => start.n === n && start.name === name);
const claimOf = (history, { id, token }) => history.claims.find((claim) => claim.id === id && claim.token === token);
const stored = (history, id) => history.jobs.find((job) => job.id === id);
const completed = (history, name) => history.jobs.find((job) => job.name === name && job.state === "completed");
const paid = (history) => history.effects.find(({ n }) => startOf(history, { n, name: "payment" }));

/** The claims of `count(enqueue)` jobs that share a value of `field` and ran, in enqueue order. */
function claimsSharing(history, field, count = () => 2) {
  const ran = history.enqueues.filter((enqueue) => enqueue[field] && enqueue.id && startOf(history, enqueue));
  for (const first of ran) {
    const sharing = ran.filter((enqueue) => enqueue[field] === first[field]).slice(0, count(first));
    if (sharing.length === count(first)) return sharing.map((enqueue) => claimOf(history, startOf(history, enqueue)));
  }
}

function makeOverlap(history, claims) {
  const at = Math.max(...claims.map((claim) => claim.received)) + 1;
  history.vouchers.push(...claims.map(({ id, token }) => ({ id, token, at })));
}

/** Gives a completed job one more claim, `offset` ms from its last. */
function addClaim(history, offset) {
  const { id, result } = completed(history, "plain");
  const last = claimOf(history, { id, token: result });
  const claim = { id, token: "forged", sent: last.sent + offset, received: last.received + offset };
  history.claims.push(claim);
  return { claim, last };
}

const ranOnce = (history) => history.enqueues.find(({ id, name }) => id && name === "plain" && !stored(history, id));

const refund = (history) => history.effects.find(({ n }) => n < 0);

/** Has an order that was undone do this work once more, in a last claim. */
function workLate(history, events, step) {
  const { id } = history.undoWork.find((undo) => undo.step === "pay");
  history.claims.push({ id, token: "forged", sent: 1e12, received: 1e12 });
  events.push({ ...events.find((work) => work.id === id && work.step === step), token: "forged" });
}

/** Ways to falsify a sound history: what is done, the property that it breaks, what the checker must say, and how. */
export const doctors = [
  [
    "an acknowledged job never runs",
    "nothingLost",
    /neither ran/,
    (history) => {
      const { id } = ranOnce(history);
      history.starts = history.starts.filter((start) => start.id !== id);
    },
  ],
  [
    "a job vanishes while it runs",
    "nothingLost",
    /neither ran/,
    (history) => {
      const { id } = ranOnce(history);
      history.returns = history.returns.filter((event) => event.id !== id);
    },
  ],
  [
    "a singleton is dropped in favour of one that has started",
    "nothingLost",
    /neither ran/,
    (history) => {
      const enqueue = history.enqueues.find(({ id, singleton }) => id && singleton && !stored(history, id));
      history.enqueues.push({ ...enqueue, n: 0, sent: Infinity });
    },
  ],
  [
    "a pipeline leaves out a branch",
    "nothingLost",
    /pipeline \d+ gave/,
    (history) => {
      for (const { output } of history.pipelines) output?.pop();
    },
  ],
  [
    "an enqueue is stored twice",
    "nothingDoubled",
    /was stored as jobs/,
    (history) => history.starts.push({ ...history.starts[0], id: "0" }),
  ],
  [
    "a refused enqueue is stored",
    "nothingDoubled",
    /not stored/,
    (history) => Object.assign(ranOnce(history), { answer: "refused" }),
  ],
  [
    "a replaced claim writes its progress",
    "noStaleWrite",
    /took a progress/,
    (history) => {
      const { claim, last } = addClaim(history, -1e6);
      history.writes.push({ ...claim, kind: "progress", accepted: true, sent: last.received + 1 });
    },
  ],
  [
    "a replaced claim's result is kept",
    "noStaleWrite",
    /two claims|not its last/,
    (history) => {
      const { claim } = addClaim(history, -1e6);
      stored(history, claim.id).result = claim.token;
    },
  ],
  ["a completed job is claimed again", "noStaleWrite", /not its last/, (history) => addClaim(history, 1e6)],
  [
    "a job has two live claims",
    "noStaleWrite",
    /at once/,
    (history) => makeOverlap(history, Object.values(addClaim(history, 0))),
  ],
  [
    "a strand runs out of order",
    "strandOrder",
    /before job/,
    (history) => {
      const [, second] = claimsSharing(history, "strand");
      history.claims.push({ id: second.id, token: "forged", sent: 1, received: 1 });
      history.vouchers.push({ id: second.id, token: "forged", at: 2 });
    },
  ],
  [
    "a strand runs two at once",
    "strandOrder",
    /at once/,
    (history) => makeOverlap(history, claimsSharing(history, "strand")),
  ],
  [
    "a limit is overrun by one",
    "limitsHold",
    /^limit-/,
    (history) => {
      const claims = claimsSharing(history, "limitKey", ({ limit }) => limit + 1);
      makeOverlap(history, claims);
    },
  ],
  [
    "the limit of a job's second key is overrun by one",
    "limitsHold",
    /^api-/,
    (history) => {
      const claims = claimsSharing(history, "secondKey", ({ secondLimit }) => secondLimit + 1);
      makeOverlap(history, claims);
    },
  ],
  [
    "a row of the inbox never becomes a job",
    "nothingLost",
    /neither ran/,
    (history) => history.enqueues.push({ answer: "acknowledged", name: "plain", n: 0, sent: 0 }),
  ],
  [
    "a singleton runs beside its twin",
    "limitsHold",
    /^singleton-/,
    (history) => makeOverlap(history, claimsSharing(history, "singleton")),
  ],
  ["an effect is made twice", "effectsOnce", /has 2 effect/, (history) => history.effects.push(paid(history))],
  [
    "an effect is lost",
    "effectsOnce",
    /has 0 effect/,
    (history) => history.effects.splice(history.effects.indexOf(paid(history)), 1),
  ],
  [
    "a failed payment has its effect",
    "effectsOnce",
    /should have 0/,
    (history) => Object.assign(completed(history, "payment"), { state: "failed", error: "Error" }),
  ],
  [
    "jobs enqueued in transactions are lost",
    "effectsOnce",
    /no receipt/,
    (history) => {
      history.starts = history.starts.filter((start) => start.name !== "receipt");
    },
  ],
  [
    "a job stays blocked",
    "nothingStuck",
    /still blocked/,
    (history) => Object.assign(completed(history, "keyed"), { state: "blocked" }),
  ],
  [
    "a pipeline never ends",
    "nothingStuck",
    /is in_progress/,
    (history) => Object.assign(history.pipelines[0], { status: "in_progress" }),
  ],
  [
    "a worker never works again",
    "nothingStuck",
    /waited in vain/,
    (history) => Object.assign(history.faults[0], { unresolved: "waited in vain" }),
  ],
  [
    "a stored step runs again",
    "stepsOnce",
    /ran again/,
    (history) => {
      const { id, step } = history.stepResults.find((given) => given.step === "pay");
      history.claims.push({ id, token: "forged", sent: 1e12, received: 1e12 });
      history.stepWork.push({ id, step, token: "forged" });
    },
  ],
  [
    "a replay gives another result",
    "stepsOnce",
    /two results/,
    (history) => history.stepResults.push({ ...history.stepResults[0], result: "forged" }),
  ],
  [
    "a step's transaction takes effect twice",
    "ordersOnce",
    /has 2 effect/,
    (history) => history.effects.push({ n: history.stepResults.find((given) => given.step === "pay").n }),
  ],
  [
    "a dead letter is enqueued for nothing, or twice",
    "ordersOnce",
    /dead letter/,
    (history) => history.jobs.push({ name: "letter", n: history.stepResults[0].n }),
  ],
  ["a refund is made twice", "undosOnce", /has 2 refund/, (history) => history.effects.push(refund(history))],
  [
    "a refund is lost",
    "undosOnce",
    /has 0 refund/,
    (history) => history.effects.splice(history.effects.indexOf(refund(history)), 1),
  ],
  [
    "an undo never runs",
    "undosOnce",
    /reserve .* was not undone/,
    (history) => {
      history.undoWork = history.undoWork.filter(({ step }) => step !== "reserve");
    },
  ],
  [
    "an order that completed is undone",
    "undosOnce",
    /undone wrongly/,
    (history) => Object.assign(stored(history, history.undoWork[0].id), { state: "completed" }),
  ],
  ["a step in doubt is forgotten", "undosOnce", /in doubt/, (history) => history.undoable.splice(0)],
  [
    "undos run out of order",
    "undosOnce",
    /ran undo pay after undo reserve/,
    (history) => workLate(history, history.undoWork, "pay"),
  ],
  [
    "an order goes forward after an undo",
    "undosOnce",
    /ran pay after undo/,
    (history) => workLate(history, history.stepWork, "pay"),
  ],
  [
    "a job is cancelled though no one asked",
    "nothingLost",
    /neither ran/,
    (history) => history.jobs.push({ id: ranOnce(history).id, state: "cancelled", supersededBy: null }),
  ],
  [
    "a child is enqueued twice",
    "nothingDoubled",
    /^parcel/,
    (history) => history.starts.push({ ...history.starts.find(({ name }) => name === "parcel"), id: "0" }),
  ],
  ["a worker dies by itself", "nothingStuck", /by itself/, (history) => history.deaths.push({ status: 1, stderr: "" })],
  [
    "a lost worker holds up the others",
    "promptTakeover",
    /delayed the others/,
    (history) => Object.assign(history.faults[0], { delay: 1e9 }),
  ],
];
