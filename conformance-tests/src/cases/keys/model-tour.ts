import { type Ask, type Draft, plainDraft, type Step, type Verb } from "./model-steps.js";

const ask = (fields: Partial<Ask> = {}): Ask => ({ owner: "x", limit: 4, prefetch: false, reach: "both", ...fields });
const enqueue = (...drafts: Partial<Draft>[]): Step => ({ kind: "enqueue", drafts: drafts.map(plainDraft) });
const claim = (fields?: Partial<Ask>, times = 1): Step => ({ kind: "claim", ask: ask(fields), times });
const finish = (verb: Verb, fields?: Partial<Ask>): Step => ({ kind: "finish", verb, ask: ask(fields), stale: true });
const pause = (paused: boolean): Step => ({ kind: "pause", queue: "other", paused });
const limited: Draft["concurrency"] = {
  ...{ key: "limited", performLimit: 1, startsPerWindow: 1 },
  ...{ enqueueLimit: undefined, totalLimit: undefined, enqueuesPerWindow: undefined },
};
const drain = [claim(), finish("settle")];

/** Two strands run a job each. Their next jobs are the first of `next`, and an ordinary one. */
const handOver = (next: Partial<Draft>, ...ending: Step[]): Step[] => [
  enqueue({ strand: "a" }, { strand: "b" }, { strand: "a", rank: 1, ...next }, { strand: "b", rank: 1 }),
  claim(),
  ...ending,
  ...drain,
];

/**
 * A store may answer common calls by a shortcut that restates the policy. Random steps reach each only by luck, so
 * these are sure to: add a scene for each new shortcut, and for each kind of job that a shortcut must leave alone.
 */
export const tour: Step[] = [
  // Inserts that read nothing first: one plain job, several, and those that must wait at a gate.
  enqueue({ rank: 2 }),
  enqueue({ queue: "other" }, { rank: 1 }, { strand: "a" }, { strand: "a" }),
  enqueue({ expiresIn: 3 }),
  enqueue({ strand: "a" }),
  // Claims over one queue, a few and many, which prefetch or not, and resume.
  claim({ limit: 1, reach: "many" }),
  claim({ limit: 1, reach: "many", prefetch: true }, 2),
  claim({ limit: 1, reach: "one", prefetch: true, owner: "y" }),
  { kind: "lose", owner: "x", how: "crash" },
  { kind: "lose", owner: "y", how: "crash" },
  { kind: "advance", hours: 3 },
  claim(),
  ...[0, 1, 2, 3].map((pick): Step => ({ kind: "work", pick, how: "complete", delay: 0, verb: "settle", ask: ask() })),
  finish("transact"),
  ...drain,
  ...drain,
  ...drain,
  // A completion passes its strand on.
  ...handOver({}, finish("settle")),
  ...handOver({}, finish("transact")),
  ...handOver({}, finish("handOver", { limit: 1, prefetch: true }), { kind: "lose", owner: "x", how: "crash" }),
  finish("settle"),
  ...handOver({ rank: 0 }, enqueue({ rank: 0 }), finish("handOver")),
  ...handOver({ queue: "other" }, finish("handOver", { reach: "one" })),
  ...handOver({ queue: "other" }, pause(true), finish("handOver"), pause(false)),
  ...handOver({ singleton: "a" }, finish("handOver")),
  ...handOver({ delay: 1 }, finish("handOver"), { kind: "advance", hours: 1 }),
  // Jobs that the shortcuts must leave to the policy: those with `settings.general`, and fair or idempotent ones.
  ...[
    { tenant: "a" },
    { tenant: "a", secondKey: "second" },
    { once: "a" },
    { secondKey: "second", concurrency: limited },
  ].flatMap((fields) => [
    enqueue(fields as Partial<Draft>),
    enqueue(fields as Partial<Draft>),
    claim(),
    finish("handOver"),
    claim(),
    finish("transact"),
  ]),
  ...handOver({ tenant: "a" }, finish("handOver")),
  ...handOver({ secondKey: "second", concurrency: limited }, finish("handOver")),
  // A large batch of completions, alone and with one that is unlike the rest.
  ...(["none", "stale", "strand"] as const).map((odd): Step => ({ kind: "crowd", odd })),
];
