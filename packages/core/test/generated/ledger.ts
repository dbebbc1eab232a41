// What the handlers of one trial did and stored, and the rules that this must keep to.
import { isDeepStrictEqual } from "node:util";

/** One job from a fresh start to the next, which is what an idempotency key stands for. */
const newStart = (id, parent) => ({
  id,
  parent,
  tries: {},
  effects: new Set(),
  /** The details of each step and undo that has an outcome, and of each step that has an undo. */
  outcomes: new Map(),
  undoable: new Map(),
  undone: [],
  given: new Map(),
  ways: new Map(),
});

export class Ledger {
  faults = [];
  log = [];
  #byKey = new Map();
  #byJob = new Map();

  #require(holds, fault) {
    if (!holds) this.faults.push(fault);
  }

  noteRun(life, { id, idempotencyKey }, parent) {
    if (life.dead) return;
    if (!this.#byKey.has(idempotencyKey)) this.#byKey.set(idempotencyKey, newStart(id, this.#byKey.get(parent)));
    this.#byJob.set(id, this.#byKey.get(idempotencyKey));
    this.log.push(`job ${id} runs`);
  }

  /** Gives how many tries that makes. */
  noteTry(key, kind, name) {
    const start = this.#byKey.get(key);
    const what = `${kind} ${name}`;
    const label = `${what} of job ${start.id}`;
    this.log.push(`${label} is tried`);
    const stored = start.outcomes.get(what);
    this.#require(!stored || stored.error, `${label} ran again after it was stored`);
    // A step that failed in doubt is finished by its undo, in a retry by hand.
    if (start.outcomes.get(`step ${name}`)?.inDoubt) start.undone.push(name);
    else if (kind === "step") {
      this.#require(!start.undone.length, `${label} went forward after an undo`);
      this.#require(!start.parent?.undone.length, `${label} ran after an undo of its parent`);
    } else if (!start.undone.includes(name)) this.#noteUndo(start, name);
    start.tries[what] = (start.tries[what] ?? 0) + 1;
    return start.tries[what];
  }

  #noteUndo(start, name) {
    const orderOf = (step) => start.outcomes.get(`step ${step}`)?.order;
    const label = `The undo of ${name} of job ${start.id}`;
    this.#require(orderOf(name) && !start.outcomes.get(`step ${name}`).error, `${label} ran, and its step had not`);
    this.#require(!start.undone.some((earlier) => orderOf(earlier) < orderOf(name)), `${label} ran too late`);
    start.undone.push(name);
  }

  noteEffect(key, kind, name) {
    this.#byKey.get(key).effects.add(`${kind} ${name}`);
  }

  noteWay(life, key, name, way) {
    const { ways } = this.#byKey.get(key);
    if (life.dead) return;
    this.#require((ways.get(name) ?? way) === way, `Both "${way}" and "${ways.get(name)}" were taken`);
    ways.set(name, way);
  }

  noteGiven(key, name, value) {
    const { given } = this.#byKey.get(key);
    this.#require(!given.has(name) || isDeepStrictEqual(given.get(name), value), `${name} gave another result`);
    given.set(name, value);
  }

  noteStored(id, details) {
    const start = this.#byJob.get(id);
    const what = `${details.kind === "undo" ? "undo" : "step"} ${details.name}`;
    const { order, after, error, atWork } = details;
    this.log.push(`${what} of job ${id} is stored: ${JSON.stringify({ after, order, atWork, error: error?.message })}`);
    const earlier = start.outcomes.get(what);
    this.#require(!earlier || earlier.error, `${what} of job ${id} was stored twice`);
    if (order) start.outcomes.set(what, details);
    else start.outcomes.delete(what);
    if (details.undo) start.undoable.set(details.name, details);
  }

  /** It was cancelled with force, which undoes nothing. */
  excuse(id) {
    this.#byJob.get(id).excused = true;
  }

  checkEnds(jobs) {
    for (const { id, state, undo, errors } of jobs) {
      const start = this.#byJob.get(id);
      if (!start || start.excused) continue;
      if (state === "completed") {
        this.#require(!start.undone.length, `Job ${id} completed after an undo`);
        continue;
      }
      // Even an unwinding has a limit of crashes. The job then says that it has undos left.
      if (undo === "unfinished" && errors.at(-1)?.code === "crashed") continue;
      for (const [name, { order, error }] of start.undoable) {
        const owed = (order && !error) || start.effects.has(`step ${name}`);
        this.#require(!owed || start.outcomes.has(`undo ${name}`), `${name} of job ${id} was not undone`);
      }
      const left = [...start.outcomes.values()].some(({ kind, error }) => kind === "undo" && error);
      const expected = left ? "unfinished" : start.undone.length ? "done" : undo;
      this.#require(undo === expected, `Job ${id} says that its undo is ${undo}`);
    }
  }
}
