import assert from "node:assert/strict";
import { type AnyJob, type JobContext, PermanentError } from "@strandwork/core";
import fc from "fast-check";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { hour, minute } from "../tools.js";
import { eventKept, type Fails, type Line, Reference, type Run, rootOf, undoOf } from "./reference.js";
import { assertSwept, flow, start, Tally } from "./support.js";

const kind = <Kind extends string>(name: Kind) => fc.constant(name);
const hours = fc.integer({ min: 1, max: 3 });
const key = fc.constantFrom("a", "b", "c");
const fails = fc.constantFrom<Fails>("never", "once", "for good");
const undo = fc.option(fails, { nil: undefined, freq: 2 });

const simpleLine: fc.Arbitrary<Line> = fc.oneof(
  fc.record({ kind: kind("step"), fails, undo }),
  fc.record({ kind: kind("sleep"), hours }),
  fc.record({ kind: kind("event"), key, hours: fc.option(hours, { nil: undefined, freq: 2 }) }),
);
const linesOf = (line: fc.Arbitrary<Line>) => fc.array(line, { minLength: 1, maxLength: 4 });
const orCall = (line: fc.Arbitrary<Line>) =>
  fc.oneof(simpleLine, simpleLine, fc.record({ kind: kind("call"), lines: linesOf(line), undo }));

const action = fc.constantFrom(
  "hold",
  "unhold",
  "unhold",
  "runNow",
  "cancel",
  "cancel",
  "force",
  "destroy",
  "retry",
  "retry",
  "retry",
  "fresh",
);
const move = fc.oneof(
  { weight: 2, arbitrary: fc.record({ kind: kind("enqueue"), lines: linesOf(orCall(orCall(simpleLine))) }) },
  { weight: 1, arbitrary: fc.record({ kind: kind("emit"), key }) },
  { weight: 2, arbitrary: fc.record({ kind: kind("advance"), hours }) },
  { weight: 5, arbitrary: fc.record({ kind: kind("act"), action, pick: fc.nat(20) }) },
);
type Move = typeof move extends fc.Arbitrary<infer T> ? T : never;

/** A little under, so that the real time of a run never decides. */
const lasting = (count: number) => count * hour - 10 * minute;

function interpreter(tally: Tally, undone: Reference["undone"]): AnyJob {
  function work(label: string, fails: Fails) {
    const times = tally.note(label);
    if (times > 1 || fails === "never") return times;
    throw fails === "once" ? new Error("Not yet") : new PermanentError("No");
  }
  const undoing = (label: string, fails: Fails | undefined) =>
    fails && {
      undo(result: unknown) {
        work(`undo ${label}`, fails);
        undone[rootOf(label)] = [...(undone[rootOf(label)] ?? []), [label, result]];
      },
    };
  async function perform(line: Line, label: string, ctx: JobContext) {
    if (line.kind === "call") return ctx.call(label, job, { label, lines: line.lines }, undoing(label, line.undo));
    if (line.kind === "sleep") return ctx.sleep(label, lasting(line.hours)).then(() => null);
    if (line.kind === "event")
      return (
        (await ctx.waitForEvent(line.key, { name: label, timeout: line.hours && lasting(line.hours) }))?.payload ?? null
      );
    return ctx.step(label, () => work(label, line.fails), undoing(label, line.undo));
  }
  const job: AnyJob = flow(async ({ label, lines }: Pick<Run, "label" | "lines">, ctx) => {
    const results = [];
    for (const [i, line] of lines.entries()) results.push(await perform(line, `${label}/${i}`, ctx));
    return results;
  });
  return job;
}

async function compare(t: Trial, moves: Move[]) {
  const { client } = t;
  const model = new Reference();
  const tally = new Tally();
  const undone = {};
  const job = interpreter(tally, undone);
  const roots = new Map<Run, string>();

  async function act({ action, pick }: Extract<Move, { kind: "act" }>) {
    const likely = { unhold: ["held"], retry: ["failed", "cancelled"], fresh: ["failed", "cancelled"] }[
      action as string
    ];
    const candidates = [...roots].filter(([run]) => likely?.includes(run.status) ?? true);
    const [run, id] = candidates[pick % candidates.length] ?? [];
    if (!run || !id) return;
    const filter = { ids: [id] };
    const changed = await (action === "fresh"
      ? client.jobs.retry(filter, { fresh: true })
      : action === "force"
        ? client.jobs.cancel(filter, { force: true })
        : client.jobs[action](filter));
    assert.equal(changed, Number(model.act(run, action)));
  }

  for (const [serial, one] of moves.entries()) {
    if (one.kind === "act") await act(one);
    if (one.kind === "emit")
      assert.equal(
        await client.events.emit(one.key, serial, { keep: lasting(eventKept) }),
        model.emit(one.key, serial),
      );
    if (one.kind === "enqueue") {
      const label = `job ${serial}`;
      roots.set(model.enqueue(label, one.lines), await start(t, job, { label, lines: one.lines }));
    }
    if (one.kind === "advance") {
      model.now += one.hours;
      await t.advance(one.hours * hour);
    }
    const worker = await t.worker({ jobs: [job] }, client);
    await worker.idle().finally(() => worker.stop());
    model.drain();
    const stored = (await client.jobs.list({}, { limit: 1000 })).map(({ payload, state, result, undo }) =>
      JSON.stringify([(payload as Run).label, state === "scheduled" ? "waiting" : state, result, undo]),
    );
    const expected = model.runs
      .filter(({ status }) => status !== "gone")
      .map((run) =>
        JSON.stringify([run.label, run.status, run.status === "completed" ? run.results : null, undoOf(run)]),
      );
    assert.deepEqual([stored.sort(), tally.counts, undone], [expected.sort(), model.work, model.undone]);
  }
}

export const modelCase = (seed: number, numRuns: number): Case => ({
  promise: "same",
  name: "random steps, sleeps, events, calls, undos, administration and time agree with a plain model",
  needs: ["advance"],
  timeout: 240_000,
  run: (t) =>
    fc.assert(
      fc.asyncProperty(fc.array(move, { minLength: 1, maxLength: 60, size: "max" }), (moves) =>
        compare(t, moves).finally(() => assertSwept(t)),
      ),
      { seed, numRuns, unbiased: true, interruptAfterTimeLimit: 220_000, markInterruptAsFailure: true },
    ),
});
