// A limit or a pause on the wrong kind of key would succeed, and stop nothing.
import type { Backend } from "../backend/backend.js";
import type { JobQuery } from "../backend/inspection.js";
import { ValidationError } from "../errors.js";
import { liveStages } from "../policy/stages.js";
import { quote } from "../support/words.js";

export type KeyKind = "concurrency" | "fairness" | "strand" | "singleton";

const kinds: Record<KeyKind, { noun: string; query(key: string): JobQuery; advice: string }> = {
  fairness: {
    noun: "a fairness key",
    query: (tenant) => ({ tenant }),
    advice: "Use tenants.limit(key, n) or tenants.pause(key, duration).",
  },
  strand: { noun: "a strand", query: (strand) => ({ strand }), advice: "To stop a strand, hold its jobs." },
  singleton: { noun: "a singleton key", query: (singleton) => ({ singleton }), advice: "To stop its job, hold it." },
  concurrency: {
    noun: "a concurrency key",
    query: (concurrencyKey) => ({ concurrencyKey }),
    advice: "Use limits.set(key, n) or limits.pause(key, duration).",
  },
};

export async function isUsedAs(backend: Backend, key: string, kind: KeyKind): Promise<boolean> {
  return (await backend.countJobs({ ...kinds[kind].query(key), stages: liveStages }, 1)) > 0;
}

/** What the key is, if unfinished jobs have it only as other kinds of key. It reads on from "It". */
export async function wrongKind(backend: Backend, key: string, meant: KeyKind): Promise<string | undefined> {
  // Finding that no job has a concurrency key takes longest, so that is asked last, or not at all.
  if (meant !== "concurrency" && (await isUsedAs(backend, key, meant))) return undefined;
  for (const kind of Object.keys(kinds) as KeyKind[]) {
    if (kind === meant || !(await isUsedAs(backend, key, kind))) continue;
    if (meant === "concurrency" && (await isUsedAs(backend, key, meant))) return undefined;
    return `is ${kinds[kind].noun}, and not ${kinds[meant].noun}. ${kinds[kind].advice}`;
  }
}

export async function refuseWrongKind(backend: Backend, key: string, meant: KeyKind): Promise<void> {
  const mistake = await wrongKind(backend, key, meant);
  if (mistake) throw new ValidationError("key", `${quote(key)} ${mistake}`);
}
