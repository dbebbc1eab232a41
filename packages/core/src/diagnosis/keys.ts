// Keys that hold jobs up, and limits that do not.
import { stateOf } from "../admin/filter.js";
import { isUsedAs, wrongKind } from "../admin/key-kinds.js";
import type { Backend } from "../backend/backend.js";
import { liveStages } from "../policy/stages.js";
import { quote, relative } from "../support/words.js";
import { blockers, describe } from "./explain.js";
import { type Check, groupsOf, longWait, worst } from "./problem.js";

const keysLookedAt = 20;
const blocked = liveStages.filter((stage) => stateOf(stage) === "blocked");

/** Why a limit or a pause on this key is not doing what it was meant to, if that can be told. */
export async function keyMistake(backend: Backend, key: string): Promise<string | undefined> {
  const mistake = await wrongKind(backend, key, "concurrency");
  if (mistake) return `It ${mistake}`;
  if (key !== key.trim() && !(await isUsedAs(backend, key, "concurrency")))
    return "It starts or ends with a space, and no unfinished job's key is spelt so.";
}

export const stoppedTenants: Check = async function* ({ tenants }, now) {
  const stopped = (await tenants.limits()).filter(({ limit }) => !limit);
  for (const { key } of stopped.slice(0, keysLookedAt))
    yield {
      kind: "stopped",
      level: "warning",
      tenant: key,
      message: `Tenant ${quote(key)} is stopped by a limit of 0.`,
    };
  const pauses = await tenants.paused();
  for (const { key, until } of pauses.sort((a, b) => Number(b.until) - Number(a.until)).slice(0, worst.limit)) {
    const message = `Tenant ${quote(key)} is paused. The pause ends ${relative(until, now)}.`;
    yield { kind: "paused", level: "warning", tenant: key, message };
  }
};

export const stoppedKeys: Check = async function* ({ backend, limits }, now) {
  const overrides = (await limits.list()).sort((a, b) => a.limit - b.limit);
  for (const { key, limit } of overrides.slice(0, keysLookedAt)) {
    const mistake = await keyMistake(backend, key);
    const about = { level: "warning", key } as const;
    if (mistake)
      yield { ...about, kind: "unusedLimit", message: `The limit on ${quote(key)} has no effect. ${mistake}` };
    else if (!limit) {
      const doubt = (await isUsedAs(backend, key, "concurrency"))
        ? ""
        : " No unfinished job has that concurrency key, and it stops no tenant of that name.";
      yield { ...about, kind: "stopped", message: `Concurrency key ${quote(key)} is stopped by a limit of 0.${doubt}` };
    }
  }
  const pauses = await limits.paused();
  for (const { key, until } of pauses.sort((a, b) => Number(b.until) - Number(a.until)).slice(0, worst.limit)) {
    const mistake = await keyMistake(backend, key);
    const message = mistake
      ? `The pause of ${quote(key)} has no effect. ${mistake}`
      : `Concurrency key ${quote(key)} is paused. The pause ends ${relative(until, now)}.`;
    yield { kind: "paused", level: "warning", message, key };
  }
};

/** A key whose jobs are only taking turns is not stuck, so it counts once its first waiter has waited long. */
export const blockedKeys: Check = async function* (client, now) {
  for (const [field, label] of [
    ["strand", "strand"],
    ["concurrencyKey", "concurrency key"],
  ] as const) {
    let found = 0;
    for (const { value, some } of await groupsOf(client, field, { state: "blocked" }, keysLookedAt)) {
      const [id] = await client.backend.findIds({ [field]: value, stages: blocked }, { limit: 1 });
      const waiter = id === undefined ? null : await client.jobs.get(id);
      const wait = waiter?.waitingOn;
      if (!waiter || !wait || !("key" in wait) || wait.key !== value) continue;
      const cause = (await blockers(client, waiter)).at(-1) ?? waiter;
      const reason = cause.waitingOn;
      // A tenant's backlog is expected to wait, and a pause is reported by itself.
      if (["fairness", "keyPaused", "tenantLimit", "tenantPaused"].includes(String(reason?.reason))) continue;
      const stopped = reason?.reason === "performLimit" && reason.limit === 0;
      const stalled = stopped || reason?.reason === "held" || reason?.reason === "time";
      if (!stalled && now - waiter.runAt.getTime() <= longWait) continue;
      const message = `${some()} blocked on ${label} ${quote(value)}. ${describe([cause], now)}`;
      yield { kind: "blocked", level: "warning", message, ...(stopped ? { key: reason.key } : { jobId: cause.id }) };
      if (++found === worst.limit) break;
    }
  }
};
