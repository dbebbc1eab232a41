import assert from "node:assert/strict";
import type { JobOptions } from "@strandwork/core";
import type { ClaimRef, StepDetails, StepWrite } from "@strandwork/core/internal";
import { errorsOf } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { add, assertFields, claimOne, failure, hour, idsOf, minute, newJob, range, stored } from "../tools.js";

const stepsOf = (t: Trial) => t.backend.steps;

const firstStep = ({ id, token }: ClaimRef, details: Pick<StepDetails, "kind"> & Partial<StepDetails>): StepWrite => ({
  id,
  token,
  slot: 0,
  details: { name: "step", round: 0, ...details },
  value: "",
});

const waitName = ({ id, token }: ClaimRef) => `wait:${id}:${token}`;

const eventWait = (claim: ClaimRef, event = "event"): StepWrite => ({
  ...firstStep(claim, { kind: "event", wait: waitName(claim), event }),
  swept: true,
});

/** A child's end is an event that has the name of its caller's wait. */
function childWait(claim: ClaimRef): StepWrite {
  const event = waitName(claim);
  const caller = { id: claim.id, event, depth: 1, strands: [] };
  return {
    ...firstStep(claim, { kind: "call", wait: event, event }),
    child: newJob({ name: "child", settings: { caller } }),
    marks: { calls: true },
    swept: true,
  };
}

/** Stores a step, and gives its details as they were stored. */
async function write(t: Trial, step: StepWrite): Promise<StepDetails> {
  const [written] = await stepsOf(t).write([step]);
  assert.ok(written, "The step was refused");
  return written.record.details;
}

const emit = (t: Trial, key = "event", keep = hour) => stepsOf(t).emit({ key, payload: "1", keep });

async function trySuspend(t: Trial, { id, token }: ClaimRef, details: StepDetails, until?: number) {
  const { name: step, event, childId } = details;
  const kind = details.kind as "sleep" | "event" | "call";
  const suspension = { kind, step, event, childId, waiting: 1, size: 1, timed: until !== undefined };
  const [accepted] = await t.settle([{ id, token, kind: "snooze", delay: 0, suspension, until }]);
  return accepted;
}

async function suspend(t: Trial, claim: ClaimRef, details: StepDetails, until?: number): Promise<void> {
  assert.equal(await trySuspend(t, claim, details, until), true, "The suspension was refused");
}

/** Enqueues a job, claims it, and suspends it until the event of this key. Gives its id. */
async function addWaiter(t: Trial, event = "event", options: JobOptions = {}): Promise<string> {
  await add(t, options);
  const claim = await claimOne(t);
  await suspend(t, claim, await write(t, eventWait(claim, event)));
  return claim.id;
}

/** The same for a job that sleeps for an hour. */
async function addSleeper(t: Trial): Promise<string> {
  await add(t);
  const claim = await claimOne(t);
  const until = (await t.backend.now()) + hour;
  await suspend(t, claim, await write(t, firstStep(claim, { kind: "sleep", until })), until);
  return claim.id;
}

async function assertNoClaim(t: Trial, when: string): Promise<void> {
  assert.deepEqual(idsOf(await t.claim()), [], `A job was claimed ${when}`);
}

async function assertClaims(t: Trial, id: string, when: string): Promise<ClaimRef> {
  const claims = await t.claim();
  assert.deepEqual(idsOf(claims), [id], `Job ${id} alone should be claimed ${when}`);
  return claims[0] as ClaimRef;
}

const claimChild = (t: Trial) => claimOne(t, { names: ["child"] });

async function settleChild(t: Trial, kind: "fail" | "retry"): Promise<void> {
  const { id, token } = await claimChild(t);
  await t.settle([{ id, token, kind, error: failure, delay: 0 }]);
}

const childEnds: Record<string, (t: Trial, id: string) => Promise<unknown>> = {
  completes: async (t) => t.complete([await claimChild(t)]),
  fails: (t) => settleChild(t, "fail"),
  "is cancelled": (t, id) => t.backend.administer([id], { kind: "cancel" }),
  "is destroyed": (t, id) => t.backend.administer([id], { kind: "destroy" }),
};

const emitTimes = [
  "before its wait was stored",
  "between its wait and its suspension",
  "after its suspension",
] as const;

export const suspendingCases: Case[] = [
  {
    promise: "claims",
    name: "a suspended job has no owner, and is not claimed however long it waits, nor for another key's event",
    needs: ["advance"],
    async run(t) {
      const id = await addWaiter(t);
      const waiter = await stored(t, id);
      assertFields(waiter, { stage: "time", owner: null, token: null });
      assertFields(waiter.settings.suspension, { kind: "event", step: "step", event: "event" });
      await assertNoClaim(t, "as soon as it was suspended");
      for (const key of ["Event", "event ", "even"]) await emit(t, key);
      await assertNoClaim(t, "for the event of another key");
      await t.advance(1000 * hour);
      await assertNoClaim(t, "though it has no time to wake at");
    },
  },
  {
    promise: "lost",
    name: "a suspended job wakes at its until, and not before",
    needs: ["advance"],
    async run(t) {
      const id = await addSleeper(t);
      await t.advance(50 * minute);
      await assertNoClaim(t, "before its time");
      await t.advance(11 * minute);
      await assertClaims(t, id, "once its time has come");
      assert.equal((await stored(t, id)).settings.suspension, undefined);
    },
  },
  {
    promise: "lost",
    name: "a job that is suspended until a time wakes at its event if that comes first, and otherwise at that time",
    needs: ["advance"],
    async run(t) {
      const [early, late] = [await add(t), await add(t)];
      const until = (await t.backend.now()) + hour;
      for (const claim of await t.claim()) await suspend(t, claim, await write(t, eventWait(claim, claim.id)), until);
      await emit(t, early);
      await assertClaims(t, early, "after its event");
      await t.advance(hour + minute);
      await assertClaims(t, late, "once its time has come");
    },
  },
  ...emitTimes.map(
    (when, emitAt): Case => ({
      promise: "lost",
      name: `a suspended job is woken by an event that was emitted ${when}`,
      async run(t) {
        // Admission may take each nudge before the next write, or find them all together.
        for (const event of ["admitted after each write", "admitted at the end"]) {
          const id = await add(t);
          const claim = await claimOne(t);
          const wait = eventWait(claim, event);
          const writes: (() => Promise<unknown>)[] = [() => write(t, wait), () => suspend(t, claim, wait.details)];
          writes.splice(emitAt, 0, () => emit(t, event));
          for (const next of writes) {
            await next();
            if (event === "admitted after each write") await t.admit();
          }
          await assertClaims(t, id, `for an event that is ${event}`);
        }
      },
    }),
  ),
  {
    promise: "lost",
    name: "one event wakes every job that is suspended for it, and no other",
    async run(t) {
      const ids = [await addWaiter(t), await addWaiter(t), await addWaiter(t)];
      const other = await addWaiter(t, "other");
      await emit(t);
      assert.deepEqual(idsOf(await t.claim()).sort(), ids.sort());
      assertFields(await stored(t, other), { stage: "time" });
    },
  },
  {
    promise: "same",
    name: "an event that expired before the wait began wakes no job, and the next of its key does",
    needs: ["advance"],
    async run(t) {
      await emit(t, "event", minute);
      await t.advance(2 * minute);
      const id = await addWaiter(t);
      await assertNoClaim(t, "for an expired event");
      assert.equal(await emit(t), true);
      await assertClaims(t, id, "after a new event");
    },
  },
  {
    promise: "lost",
    name: "an event that expires after the wait began wakes the job, however late admission runs",
    needs: ["advance"],
    async run(t) {
      const id = await addWaiter(t);
      await emit(t, "event", minute);
      await t.advance(2 * minute);
      await assertClaims(t, id, "after its event");
    },
  },
  ...Object.entries(childEnds).map(
    ([ends, end]): Case => ({
      promise: "lost",
      name: `a caller is woken when its child ${ends}, whether that is before or after its suspension`,
      async run(t) {
        for (const endsFirst of [false, true]) {
          const id = await add(t);
          const claim = await claimOne(t);
          const details = await write(t, childWait(claim));
          if (!endsFirst) await suspend(t, claim, details);
          await settleChild(t, "retry");
          await assertNoClaim(t, "while its child was still to be retried");
          await end(t, details.childId as string);
          if (endsFirst) await t.admit().then(() => suspend(t, claim, details));
          await assertClaims(t, id, `for a child that ended ${endsFirst ? "before" : "after"} its suspension`);
        }
      },
    }),
  ),
  {
    promise: "keys",
    name: "a suspended job keeps its strand, and is the next of it to run",
    async run(t) {
      const first = await addWaiter(t, "event", { strand: "s" });
      const second = await add(t, { strand: "s" });
      await assertNoClaim(t, "while the first of its strand was suspended");
      await emit(t);
      await t.complete([await assertClaims(t, first, "after its event")]);
      await assertClaims(t, second, "once the first has completed");
    },
  },
  {
    promise: "keys",
    name: "a suspended job gives up its concurrency slot, and once woken it waits for one again",
    async run(t) {
      const options = { concurrency: { key: "c", performLimit: 1 } };
      const [first, second] = [await add(t, options), await add(t, options)];
      const claim = await assertClaims(t, first, "under a limit of one");
      await suspend(t, claim, await write(t, eventWait(claim)));
      const rival = await assertClaims(t, second, "in the slot of the suspended job");
      await emit(t);
      await assertNoClaim(t, "beyond the limit");
      assertFields(await stored(t, first), { stage: "concurrency" });
      await t.complete([rival]);
      await assertClaims(t, first, "once the slot is free");
    },
  },
  {
    promise: "lost",
    name: "a suspended job that is held is woken by its event only once it is unheld, and not by the unhold alone",
    async run(t) {
      const id = await addWaiter(t);
      await t.backend.administer([id], { kind: "hold" });
      await t.backend.administer([id], { kind: "unhold" });
      await assertNoClaim(t, "though its event had not come");
      await t.backend.administer([id], { kind: "hold" });
      await emit(t);
      await assertNoClaim(t, "while it was held");
      assertFields(await stored(t, id), { stage: "held" });
      await t.backend.administer([id], { kind: "unhold" });
      await assertClaims(t, id, "once it is unheld");
    },
  },
  {
    promise: "lost",
    name: "a suspended job that is held past its until wakes only once it is unheld",
    needs: ["advance"],
    async run(t) {
      const id = await addSleeper(t);
      await t.backend.administer([id], { kind: "hold" });
      await t.advance(2 * hour);
      await assertNoClaim(t, "while it was held");
      await t.backend.administer([id], { kind: "unhold" });
      await assertClaims(t, id, "once it is unheld");
    },
  },
  {
    promise: "stale",
    name: "a stale token cannot suspend a job, store its wait or create its child",
    tags: ["driver"],
    async run(t) {
      const id = await add(t);
      const stale = await claimOne(t);
      const details = await write(t, eventWait(stale));
      const assertRefused = async () => {
        const before = structuredClone(await stored(t, id));
        assert.equal(await trySuspend(t, stale, details), false, `It was accepted for a ${before.stage} job`);
        const call = { ...childWait({ id, token: "unused" }), token: stale.token, slot: 1 };
        assert.deepEqual(await stepsOf(t).write([call]), [null]);
        assert.deepEqual(await stored(t, id), before);
        assert.equal((await stepsOf(t).read(before.settings.journal?.name as string)).length, 1);
        assert.equal(await t.client.jobs.count({ name: "child" }), 0);
      };
      await t.backend.unlock([stale]);
      await assertRefused();
      const current = await claimOne(t);
      await assertRefused();
      await suspend(t, current, details);
      await assertRefused();
    },
  },
  {
    promise: "lost",
    name: "suspending and waking use no attempt, count no crash and leave no error",
    needs: ["advance"],
    async run(t) {
      const id = await add(t);
      const first = await claimOne(t);
      // Storing a wait sets the attempts back to zero, so the attempt that is to stay counted comes after it.
      const details = await write(t, eventWait(first));
      await t.settle([{ id, token: first.token, kind: "retry", error: failure, delay: 0 }]);
      let claim: ClaimRef = await claimOne(t);
      for (const wake of [() => t.advance(2 * hour), () => emit(t)]) {
        await suspend(t, claim, details, (await t.backend.now()) + hour);
        await wake();
        claim = await assertClaims(t, id, "once it is woken");
        const woken = await stored(t, id);
        assertFields(woken, { attempts: 1, crashes: 0, interruptions: 0 });
        assert.equal(errorsOf(woken).length, 1);
      }
    },
  },
  {
    promise: "lost",
    name: "a repeated write of a wait makes no second child, and the first child's end wakes the caller",
    async run(t) {
      const id = await add(t);
      const claim = await claimOne(t);
      const rivals = range(3).map(() => t.connect().backend.steps);
      const written = (await Promise.all(rivals.map((steps) => steps.write([childWait(claim)])))).flat();
      const details = await write(t, childWait(claim));
      assert.deepEqual(await t.client.jobs.ids({ name: "child" }), [details.childId]);
      for (const one of written) assert.equal(one?.record.details.childId, details.childId);
      await t.complete([await claimChild(t)]);
      await write(t, childWait(claim));
      assert.equal(await t.client.jobs.count({ name: "child" }), 0, "A child that had ended was created again");
      await suspend(t, claim, details);
      await assertClaims(t, id, "after its child's end");
    },
  },
];
