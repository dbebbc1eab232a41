import assert from "node:assert/strict";
import { UnknownOutcomeError } from "@strandwork/core";
import type { InboxStore } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import { range } from "../tools.js";
import { inboxOf, parked, payloads, row, untilJobs, untilMoved } from "./support.js";

export const contentionCases: Case[] = [
  {
    promise: "lost",
    name: "competing workers move each inbox row once and in order, though replies are lost",
    async run(t) {
      let moves = 0;
      const lossy = (inbox: InboxStore): InboxStore => ({
        add: (rows) => inbox.add(rows),
        count: (limit, max) => inbox.count(limit, max),
        read: (request) => inbox.read({ ...request, limit: 20 + (moves % 7) }),
        async move(entries, limits) {
          const outcome = await inbox.move(entries, limits);
          if (++moves % 5 === 0) throw new UnknownOutcomeError();
          return outcome;
        },
      });
      for (const _ of range(3)) {
        const client = t.connect({}, (backend) => ({ ...backend, inbox: lossy(backend.inbox) }));
        await t.worker({ jobs: [parked("a"), parked("b")] }, client);
      }
      for (const part of range(6)) await inboxOf(t).add(range(50).map((n) => row(n % 3 ? "a" : "b", 50 * part + n)));
      await untilMoved(t);
      assert.deepEqual(await payloads(t), range(300));
    },
  },
  {
    promise: "keys",
    name: "inbox rows of one strand keep their order across workers that know different names",
    async run(t) {
      for (const name of ["a", "b"]) await t.worker({ jobs: [parked(name)] });
      await inboxOf(t).add(range(12).map((n) => row(n % 3 ? "a" : "b", n, { strand: "s" })));
      await untilMoved(t);
      assert.deepEqual(await payloads(t), range(12));
    },
  },
  {
    promise: "transactions",
    name: "an inbox row in an open transaction holds up no other, and is moved once it commits",
    tags: ["driver"],
    needs: ["begin", "manyWriters"],
    async run(t) {
      const [late, undone] = [await t.begin(), await t.begin()];
      await inboxOf(t).add([row("job", "late")], late.tx);
      await inboxOf(t).add([row("job", "undone")], undone.tx);
      await inboxOf(t).add([row("job", "prompt")]);
      const worker = await t.worker({ jobs: [parked()] });
      await worker.idle();
      assert.deepEqual(await payloads(t), ["prompt"]);
      await undone.rollback();
      await late.commit();
      await untilJobs(t, 2);
      assert.deepEqual(await payloads(t), ["prompt", "late"]);
      assert.deepEqual(t.errors, []);
    },
  },
  {
    promise: "transactions",
    name: "a singleton key that a transaction holds delays only the inbox rows that must follow its own",
    needs: ["begin", "manyWriters"],
    async run(t) {
      const open = await t.begin();
      await t.client.enqueue(parked(), "undone", { singleton: "held", tx: open.tx });
      await inboxOf(t).add([
        row("job", "before"),
        row("job", "held", { singleton: "held", strand: "s" }),
        row("job", "follower", { strand: "s" }),
        row("job", "free", { singleton: "free" }),
      ]);
      await t.worker({ jobs: [parked()] });
      await untilJobs(t, 2);
      assert.deepEqual(await payloads(t), ["before", "free"]);
      await open.rollback();
      await untilMoved(t);
      assert.deepEqual(await payloads(t), ["before", "free", "held", "follower"]);
      assert.deepEqual(t.errors, []);
    },
  },
];
