import fc from "fast-check";

const maybe = <T>(value: fc.Arbitrary<T>, oneIn: number) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary: value, weight: 1 });
const upTo = (max: number) => fc.integer({ min: 1, max });
const delay = fc.constantFrom(0, 0, 0, 0, 1, 2);
const queue = fc.constantFrom("default", "default", "other");
/** Chooses among the jobs that a step can apply to. */
const pick = fc.nat(40);

const concurrency = fc.record({
  key: fc.constantFrom("limited", "limited", "throttled"),
  performLimit: fc.constantFrom(1, 1, 2, 3, undefined),
  startsPerWindow: upTo(3),
  enqueueLimit: maybe(upTo(4), 5),
  totalLimit: maybe(upTo(5), 5),
  enqueuesPerWindow: maybe(upTo(2), 4),
});

const anyDraft = fc.record({
  name: fc.constantFrom("job", "job", "other"),
  queue,
  rank: fc.nat(2),
  delay,
  expiresIn: maybe(upTo(3), 8),
  strand: maybe(fc.constantFrom("a", "b"), 3),
  singleton: maybe(fc.constantFrom("a", "b"), 2),
  onConflict: fc.constantFrom("latest", "latest", "useEarliest", "overwrite", "replace", "patient", "loose"),
  concurrency: maybe(concurrency, 2),
  /** A further concurrency key, with a `performLimit` of 1. */
  secondKey: maybe(fc.constantFrom("second", "third"), 4),
  tenant: maybe(fc.constantFrom("a", "b"), 4),
  /** An idempotency key. */
  once: maybe(fc.constantFrom("a", "b"), 8),
});

/** A job with no key and no time of its own, but for these fields. */
export const plainDraft = (fields: Partial<Draft> = {}): Draft => ({
  ...{ name: "job", queue: "default", rank: 0, delay: 0, expiresIn: undefined },
  ...{ strand: undefined, singleton: undefined, onConflict: "latest", concurrency: undefined },
  ...{ secondKey: undefined, tenant: undefined, once: undefined },
  ...fields,
});

/** Shortcuts serve jobs that have at most a strand, and few of `anyDraft`'s are so plain. */
const draft = fc.oneof(
  { weight: 3, arbitrary: anyDraft },
  {
    weight: 1,
    arbitrary: fc.record({ queue, rank: fc.nat(2), strand: fc.constantFrom("a", "b", undefined) }).map(plainDraft),
  },
);

const owner = fc.constantFrom("x", "y");
/** A request for jobs. `reach` is how many queues it names. */
const ask = fc.record({
  owner,
  limit: upTo(4),
  prefetch: fc.constantFrom(false, false, true),
  reach: fc.constantFrom("both", "both", "many", "one"),
});
/** The backend's member through which a completion is stored. */
const verb = fc.constantFrom("settle", "handOver", "transact");

const step = <Kind extends string, Fields extends object>(
  weight: number,
  kind: Kind,
  fields: { [K in keyof Fields]: fc.Arbitrary<Fields[K]> },
) => ({ weight, arbitrary: fc.record(fields).map((values) => ({ kind, ...(values as Fields) })) });

const anyStep = fc.oneof(
  step(8, "enqueue", { drafts: fc.array(draft, { minLength: 1, maxLength: 3 }) }),
  step(8, "claim", { ask, times: fc.oneof(fc.constant(1), upTo(2)) }),
  step(12, "work", {
    pick,
    how: fc.constantFrom("complete", "complete", "complete", "retry", "retry", "snooze", "fail", "crash", "unlock"),
    delay,
    verb,
    ask,
  }),
  step(2, "finish", { verb, ask, stale: fc.boolean() }),
  step(1, "lose", { owner, how: fc.constantFrom("crash", "unlock") }),
  step(1, "stale", { pick, verb, ask }),
  step(6, "act", { pick, action: fc.constantFrom("hold", "unhold", "cancel", "destroy", "retry") }),
  step(3, "update", { pick, queue: maybe(queue, 2), rank: fc.nat(2), delay: maybe(delay, 2) }),
  step(2, "pause", { queue, paused: fc.constantFrom(false, false, true) }),
  step(1, "limit", { key: fc.constantFrom("limited", "throttled"), limit: fc.constantFrom(undefined, 0, 1, 2, 4) }),
  step(1, "pauseKey", { key: fc.constantFrom("limited", "throttled", "second"), hours: fc.nat(2) }),
  step(3, "advance", { hours: upTo(2) }),
);

type ValueOf<A> = A extends fc.Arbitrary<infer T> ? T : never;
export type Draft = ValueOf<typeof anyDraft>;
export type Ask = ValueOf<typeof ask>;
export type Verb = ValueOf<typeof verb>;
/** A crowd is slow to run and always alike, so only the tour has any. */
export type Step = ValueOf<typeof anyStep> | { kind: "crowd"; odd: "none" | "stale" | "strand" };
export type StepOf<Kind> = Extract<Step, { kind: Kind }>;
export type Finish = Omit<StepOf<"finish">, "kind">;

export const steps = fc.array(anyStep, { maxLength: 120, size: "max" });
