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

const draft = fc.record({
  queue,
  rank: fc.nat(2),
  delay,
  expiresIn: maybe(upTo(3), 8),
  strand: maybe(fc.constantFrom("a", "b"), 3),
  singleton: maybe(fc.constantFrom("a", "b"), 2),
  onConflict: fc.constantFrom("useEarliest", "overwrite", "replace", "patient", "loose"),
  concurrency: maybe(concurrency, 2),
});

const step = <Kind extends string, Fields extends object>(
  weight: number,
  kind: Kind,
  fields: { [K in keyof Fields]: fc.Arbitrary<Fields[K]> },
) => ({ weight, arbitrary: fc.record(fields).map((values) => ({ kind, ...(values as Fields) })) });

const anyStep = fc.oneof(
  step(8, "enqueue", { drafts: fc.array(draft, { minLength: 1, maxLength: 3 }) }),
  step(8, "claim", { limit: upTo(4), prefetch: fc.constantFrom(false, false, true), owner: fc.constantFrom("x", "y") }),
  step(12, "work", {
    pick,
    how: fc.constantFrom("complete", "complete", "complete", "retry", "retry", "snooze", "fail", "crash", "unlock"),
    delay,
  }),
  step(1, "lose", { owner: fc.constantFrom("x", "y"), how: fc.constantFrom("crash", "unlock") }),
  step(1, "stale", { pick }),
  step(6, "act", { pick, action: fc.constantFrom("hold", "unhold", "cancel", "destroy", "retry") }),
  step(2, "pause", { queue, paused: fc.constantFrom(false, false, true) }),
  step(1, "limit", { key: fc.constantFrom("limited", "throttled"), limit: fc.constantFrom(undefined, 0, 1, 2, 4) }),
  step(3, "advance", { hours: upTo(2) }),
);

type ValueOf<A> = A extends fc.Arbitrary<infer T> ? T : never;
export type Draft = ValueOf<typeof draft>;
export type Step = ValueOf<typeof anyStep>;

export const steps = fc.array(anyStep, { maxLength: 120, size: "max" });
