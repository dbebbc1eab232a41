import assert from "node:assert/strict";
import type { Case } from "../../case.js";
import { aborted, add, assertFields, eventsOf, fill, job, latch, untilState } from "../tools.js";

const untouched = { state: "ready" as const, attempts: 0, crashes: 0, errors: [] };

export const stoppingCases: Case[] = [
  {
    promise: "lost",
    name: "stop lets a short job finish, and gives back an endless one and a claim in flight without using an attempt",
    async run(t) {
      const short = await add(t, { keepCompleted: true }, "short");
      const endless = await add(t, {}, "endless");
      const [finish, reply, never] = [latch(t), latch(t), latch(t)];
      let holdReplies = false;
      const client = t.connect({}, (backend) => ({
        ...backend,
        async getAndLockNextAvailable(request) {
          const claims = await backend.getAndLockNextAvailable(request);
          if (holdReplies && claims.length) await reply.opened;
          return claims;
        },
      }));
      const handler = job.withHandler((payload) => (payload === "short" ? finish.opened : never.opened));
      const worker = await t.worker({ jobs: [handler] }, client);
      const [started, stopped] = [eventsOf(worker, "started"), eventsOf(worker, "stopped")];
      await t.until("both have started", () => started.length === 2);
      holdReplies = true;
      const inFlight = await add(t);
      await untilState(t, inFlight, "running");

      const stopping = worker.stop({ grace: "1h" });
      reply.open();
      finish.open();
      await untilState(t, short, "completed");
      assertFields(await t.client.jobs.get(endless), { state: "running" });
      await Promise.all([stopping, worker.stop({ grace: 0 })]);
      await worker.stop();
      for (const id of [endless, inFlight]) assertFields(await t.client.jobs.get(id), untouched);
      assert.deepEqual([started.length, stopped.length], [2, 1]);
      assert.deepEqual(await t.client.workers.list(), []);
    },
  },
  {
    promise: "lost",
    name: "stop aborts the signal when the grace ends, and gives back the job and those fetched ahead",
    async run(t) {
      const ids = await fill(t, 4);
      const codes: string[] = [];
      const handler = job.withHandler(async (_, ctx) => codes.push(await aborted(ctx.signal)));
      const worker = await t.worker({ jobs: [handler], concurrency: 1, prefetch: 3 });
      const [started, released] = [eventsOf(worker, "started"), eventsOf(worker, "released")];
      await t.until("one has started", () => started.length);
      await worker.stop({ grace: 20 });
      assert.deepEqual([codes, released.map(({ reason }) => reason)], [["stopping"], ["stopping"]]);
      for (const id of ids) assertFields(await t.client.jobs.get(id), untouched);
    },
  },
  {
    promise: "lost",
    name: "closing a client lets its workers finish their jobs, which may still enqueue",
    async run(t) {
      await add(t);
      const client = t.connect();
      const { opened, open } = latch(t);
      const handler = job.withHandler((_, ctx) => opened.then(() => ctx.client.enqueue(job, "sequel")));
      const worker = await t.worker({ jobs: [handler] }, client);
      const started = eventsOf(worker, "started");
      await t.until("it has started", () => started.length);
      assertFields((await t.client.workers.list())[0], { id: worker.id, alive: true, names: ["job"], concurrency: 10 });
      const closing = client.close();
      open();
      await closing;
      assert.deepEqual(
        (await t.client.jobs.list()).map(({ payload, state }) => [payload, state]),
        [["sequel", "ready"]],
      );
      assertFields((await t.client.queues.activity())[0], { completed: 1, failed: 0 });
    },
  },
];
