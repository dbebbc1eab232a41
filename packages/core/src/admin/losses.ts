import { hash } from "node:crypto";
import type { Backend, WorkerRecord } from "../backend/backend.js";
import type { SearchQuery } from "../backend/inspection.js";

const topic = "lost workers";
const lossKept = 86_400_000;
const mostListed = 1000;
const mostIds = 100;

/** What is remembered of a lost worker. */
export interface Loss {
  worker: WorkerRecord;
  held: number;
  heldIds: string[];
}

export async function lossOf(backend: Backend, worker: WorkerRecord): Promise<Loss> {
  // Those that had started come first, since a worker may also hold thousands that it had only fetched.
  const running: SearchQuery = { stages: ["running"], owner: worker.id };
  const started = backend.search ? await backend.findIds(running, { limit: mostIds }) : [];
  const claims = await backend.claimsOf(worker.id);
  const heldIds = [...new Set([...started, ...claims.map(({ id }) => id)])].slice(0, mostIds);
  return { worker, held: claims.length, heldIds };
}

/** To be called before their jobs are freed. Every live worker may call it, and the first, which saw them all, counts. */
export async function recordLosses(backend: Backend, workers: WorkerRecord[]): Promise<void> {
  for (const worker of backend.history ? workers : []) {
    const body = JSON.stringify(await lossOf(backend, worker));
    const name = `lost:${hash("sha256", `${worker.id} ${worker.seenAt}`, "base64url")}`;
    await backend.history?.add({ name, topic, at: worker.seenAt, removeAt: (await backend.now()) + lossKept, body });
  }
}

export const recordedLosses = async (backend: Backend): Promise<Loss[]> =>
  ((await backend.history?.list(topic, mostListed)) ?? []).map(({ body }) => JSON.parse(body));
