import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineJob } from "@strandwork/core";
import { errorsOf } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import { add, assertFields, claimOne, failure, stored, untilState } from "../tools.js";

const misbehaving = `export default (how, ctx) => {
  if (how === "exit") process.exit(1);
  ctx.progress("began");
  while (how === "hang");
  return "worked";
};`;

export const isolationCases: Case[] = [
  {
    promise: "lost",
    name: "a crash of a job's own thread counts at once, even if the job was fetched ahead, and its last says why",
    async run(t) {
      const id = await add(t, { maxCrashes: 3 });
      const crash = async (died?: typeof failure) => {
        const { token } = await claimOne(t, { prefetch: true });
        if (!died) await t.backend.transferLock([{ id, token }], "owner");
        assert.deepEqual(await t.settle([{ id, token, kind: "crash", died }]), [true]);
        const { stage, crashes, settings } = await stored(t, id);
        return [stage, crashes, settings.crashedAlone];
      };
      assert.deepEqual(await crash(failure), ["ready", 1, true]);
      assert.deepEqual(await crash(), ["ready", 2, undefined]);
      assert.deepEqual(await crash(failure), ["failed", 3, undefined]);
      assertFields(errorsOf(await stored(t, id))[0], {
        message: "The job crashed 3 time(s). It broke",
        code: "crashed",
      });
    },
  },
  {
    promise: "lost",
    name: "an isolated dead letter is run by the worker of the job that failed",
    async run(t) {
      const folder = await mkdtemp(join(tmpdir(), "strandwork-isolated-"));
      t.defer(() => rm(folder, { recursive: true }));
      const module = join(folder, "handler.mjs");
      await writeFile(module, "export default ({ name }) => name;");
      const deadLetter = defineJob({ name: "letter", keepCompleted: true, isolate: { module } });
      await t.worker({ jobs: [defineJob({ name: "job", deadLetter, run: () => assert.fail() })] });
      await add(t, { maxAttempts: 1 });
      const letter = await t.until("it has run", async () => (await t.client.jobs.list({ state: "completed" }))[0]);
      assertFields(letter, { name: "letter", result: "job" });
    },
  },
  {
    promise: "keys",
    name: "a strand goes on after isolated handlers that exit, or compute until they are cancelled",
    async run(t) {
      const folder = await mkdtemp(join(tmpdir(), "strandwork-isolated-"));
      t.defer(() => rm(folder, { recursive: true }));
      const module = join(folder, "handler.mjs");
      await writeFile(module, misbehaving);
      const isolated = defineJob({ name: "job", isolate: { module } });
      const options = { strand: "account", maxCrashes: 2, keepCompleted: true };
      const [exits, hangs, works] = [
        await add(t, options, "exit"),
        await add(t, options, "hang"),
        await add(t, options, "work"),
      ];
      await t.worker({ jobs: [isolated], abortGrace: 10 });
      await t.until("the second job computes", async () => (await t.client.jobs.get(hangs))?.progress === "began");
      assertFields(await t.client.jobs.get(exits), { state: "failed", crashes: 2, attempts: 0 });
      assertFields(await t.client.jobs.get(works), { state: "blocked" });
      await t.client.jobs.cancel({ ids: [hangs] });
      assertFields(await untilState(t, works, "completed"), { result: "worked", crashes: 0 });
      assertFields(await t.client.jobs.get(hangs), { state: "cancelled", crashes: 0 });
    },
  },
];
