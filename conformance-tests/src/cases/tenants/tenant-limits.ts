import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { defineJob } from "@strandwork/core";
import { casesOf, hour, labels } from "../keys/rig.js";
import { assertTidy, exclusive, fair, flood, play, workers } from "./support.js";

const rule = casesOf("keys");

export const tenantLimitCases = [
  rule("a tenant's limit counts its jobs in every queue and line, and holds up no other tenant", async (rig, trial) => {
    const { tenants, limits } = rig.client;
    await rig.put("running", fair("a"));
    await rig.runs("running");
    await rig.putAll(labels("a", 6), (i) => ({
      ...fair("a"),
      ...(i % 2 && exclusive(`k${i}`)),
      queue: i % 3 ? "other" : "default",
    }));
    await trial.admit();
    await tenants.limit("a", 2);
    assert.deepEqual([await tenants.limits(), await limits.list()], [[{ key: "a", limit: 2 }], []]);
    const [second, ...excess] = await rig.claim();
    assert.deepEqual([typeof second, excess], ["string", []]);
    await rig.put("b", fair("b"));
    await rig.runsInTurn("b");
    await rig.shows("a5", { state: "blocked", waitingOn: { reason: "tenantLimit", key: "a", limit: 2 } });
    assert.deepEqual(
      (await rig.client.queues.stats()).map(({ runnable }) => runnable),
      [0, 0],
    );
    await rig.complete("running", second as string);
    const next = await rig.claim();
    assert.equal(next.length, 2);
    await tenants.limit("a", 0);
    await rig.complete(...next);
    await rig.runs();
    assert.ok((await rig.client.diagnose()).some(({ kind, tenant }) => kind === "stopped" && tenant === "a"));
    await tenants.clearLimit("a");
    assert.deepEqual([await tenants.limits(), (await play(rig, Infinity)).length], [[], 3]);
    await assertTidy(trial);
  }),

  rule(
    "a paused tenant starts nothing and holds no slot, until the pause ends or is ended",
    async (rig, trial) => {
      const { tenants, limits } = rig.client;
      const longest = "é".repeat(127);
      for (const end of [() => trial.advance(hour), () => tenants.resume(longest)]) {
        await rig.putAll(labels("a", 50), fair(longest));
        await rig.put("keyed", { ...fair(longest), ...exclusive("x"), priority: -1 });
        await trial.admit();
        await tenants.pause(longest, hour);
        await rig.put("other", { ...fair("b"), ...exclusive("x") });
        await rig.runsInTurn("other");
        const [pause] = await tenants.paused();
        assert.deepEqual([pause?.key, await limits.paused()], [longest, []]);
        await rig.shows("a0", { waitingOn: { reason: "tenantPaused", key: longest, until: pause?.until as Date } });
        assert.ok((await rig.client.diagnose()).some(({ kind, tenant }) => kind === "paused" && tenant === longest));
        await end();
        assert.deepEqual([await tenants.paused(), (await play(rig, Infinity)).length], [[], 51]);
      }
      await assertTidy(trial);
    },
    "advance",
  ),

  rule("a limit or pause on another kind of key is refused, and names the call that would work", async (rig) => {
    const { tenants, limits } = rig.client;
    await rig.put("A", { ...fair("acme"), strand: "account", singleton: "refresh", ...exclusive("crm") });
    const refusals = {
      acme: /tenants\.limit\(key, n\) or tenants\.pause/,
      account: /a strand/,
      refresh: /a singleton/,
    };
    for (const [key, message] of Object.entries(refusals)) {
      await assert.rejects(limits.set(key, 0), { name: "ValidationError", message });
      await assert.rejects(limits.pause(key, hour), { name: "ValidationError", message });
    }
    await assert.rejects(tenants.limit("crm", 0), /limits\.set/);
    await assert.rejects(tenants.pause("crm", hour), /limits\.pause/);
    await assert.rejects(tenants.limit("acme", -1), { name: "ValidationError" });
    const stored = await Promise.all([limits.list(), limits.paused(), tenants.limits(), tenants.paused()]);
    assert.deepEqual(stored.flat(), []);
    await rig.put("B", exclusive("acme"));
    await limits.set("acme", 0);
    await rig.runs("A");
  }),

  rule("competing workers keep to each tenant's limit", async (rig, trial) => {
    const limits: Record<string, number> = { a: 1, b: 3 };
    const running: Record<string, number> = { a: 0, b: 0 };
    const excess: string[] = [];
    const job = defineJob<string>({
      name: "job",
      async run([tenant = ""]) {
        if (++(running[tenant] as number) > (limits[tenant] as number)) excess.push(tenant);
        await sleep(2);
        (running[tenant] as number)--;
      },
    });
    for (const [tenant, limit] of Object.entries(limits)) await rig.client.tenants.limit(tenant, limit);
    await workers(trial, 3, { jobs: [job], concurrency: 3 });
    for (const options of [{}, { priority: 1 }, exclusive("x")])
      for (const tenant of ["a", "b"]) await flood(trial, job, labels(tenant, 8), { ...fair(tenant), ...options });
    await assertTidy(trial);
    assert.deepEqual(excess, []);
  }),
];
