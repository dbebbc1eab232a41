// Random handlers, and the job that interprets them.
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { defineJob, PermanentError } from "@strandwork/core";
import fc from "fast-check";

const node = (kind, fields) => fc.record({ kind: fc.constant(kind), ...fields });
const conduct = fc.constantFrom("works", "works", "works", "works", "flaky", "refuses");
const undo = fc.option(conduct, { nil: undefined, freq: 2 });
const hours = fc.integer({ min: 0, max: 3 });
const step = node("step", { conduct, undo, turns: fc.nat(3), backoff: fc.constantFrom(0, "1h", "2h") });

export const program = fc.letrec((tie) => {
  const body = tie("body");
  const optional = fc.option(body, { nil: undefined, freq: 2 });
  return {
    body: fc.array(tie("line"), { minLength: 1, maxLength: 3 }),
    line: fc.oneof(
      { maxDepth: 3, depthSize: "large", withCrossShrink: true },
      { weight: 4, arbitrary: step },
      node("sleep", { hours }),
      node("event", { hours, timeout: fc.option(hours, { nil: undefined }) }),
      node("await", { on: fc.constantFrom("timer", "progress", "anything"), step }),
      node("call", { body, undo, detach: fc.constantFrom(false, false, false, true) }),
      node("loop", { body }),
      {
        weight: 3,
        arbitrary: node("join", {
          how: fc.constantFrom("all", "race", "any", "allSettled"),
          branches: fc.array(body, { minLength: 2, maxLength: 3 }),
        }),
      },
      { weight: 2, arbitrary: node("try", { body, caught: optional, swallows: fc.boolean(), last: optional }) },
    ),
  };
}).body;

/** What a handler awaits beside steps takes another time in each run. */
function plainAwait(on, ctx, serial) {
  if (on === "progress") return ctx.progress(serial);
  if (on === "timer") return sleep(serial % 3);
  return [() => Promise.resolve(), setImmediate, () => sleep(2)][serial % 3]();
}

/** `world` hears of every effect, and may interrupt at every `point`. `life` is that of one worker. */
export function interpreter(world, life) {
  function handler(ctx) {
    const key = ctx.idempotencyKey;

    const work = (kind, name, conduct, turns) => async () => {
      for (let i = 0; i < turns; i++) await setImmediate();
      await world.point(life, { throws: true });
      const tries = world.noteTry(key, kind, name);
      if (tries === 1 && conduct === "flaky") throw new Error("Not yet");
      if (tries === 1 && conduct === "refuses") throw new PermanentError("No");
      world.noteEffect(key, kind, name);
      await world.point(life);
      return tries;
    };
    const undoOf = (name, conduct) => conduct && { undo: work("undo", name, conduct, 1) };

    async function perform(line, name, guarded) {
      const stall = world.point(life, { throws: true, ctx, guarded });
      if (stall) await stall;
      switch (line.kind) {
        case "step": {
          const options = { backoff: line.backoff, ...undoOf(name, line.undo) };
          return ctx.step(name, work("step", name, line.conduct, line.turns), options);
        }
        case "sleep":
          return ctx.sleep(name, `${line.hours}h`);
        case "event":
          return ctx.waitForEvent(`hour ${line.hours}`, { name, timeout: line.timeout && `${line.timeout}h` });
        case "await":
          await plainAwait(line.on, ctx, world.serial++);
          return perform(line.step, name, guarded);
        case "call": {
          const options = line.detach ? { detach: true } : undoOf(name, line.undo);
          return ctx.call(name, job, { body: line.body, parent: line.detach ? null : key }, options);
        }
        case "loop":
          return [await run(line.body, `${name}/first`, guarded), await run(line.body, `${name}/again`, guarded)];
        case "join": {
          const hides = guarded || line.how === "any" || line.how === "allSettled";
          const branches = line.branches.map((body, i) => run(body, `${name}/${i}`, hides).then(() => i));
          const joined = await Promise[line.how](branches);
          const way = `${name} gave ${[joined].flat().map((one) => one.status ?? one)}`;
          return ctx.step(way, () => world.noteWay(life, key, name, way));
        }
        case "try":
          try {
            return await run(line.body, `${name}/try`, true);
          } catch (error) {
            if (line.caught) await run(line.caught, `${name}/catch`, true);
            if (!line.swallows) throw error;
          } finally {
            if (line.last) await run(line.last, `${name}/finally`, guarded);
          }
      }
    }

    async function run(body, path, guarded) {
      for (const [i, line] of body.entries()) {
        const given = await perform(line, `${path}/${i}`, guarded);
        if (line.kind === "step" || line.kind === "event") world.noteGiven(key, `${path}/${i}`, given);
      }
    }
    return run;
  }

  const job = defineJob({
    name: "job",
    keepCompleted: true,
    backoff: 0,
    maxAttempts: 3,
    maxCrashes: 2,
    run({ body, parent }, ctx) {
      world.noteRun(life, ctx, parent);
      return handler(ctx)(body, "", false);
    },
  });
  return job;
}
