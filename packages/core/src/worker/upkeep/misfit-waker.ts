import { misfitTopic, readMisfit } from "../../policy/misfits.js";
import type { WorkerContext } from "../context.js";

/** Any beyond these wake by themselves within minutes. */
const mostWoken = 10_000;
const batchSize = 1000;

/** A worker that starts may have the code that they wait for. */
export async function wakeMisfits({ backend, config }: WorkerContext): Promise<void> {
  const names = new Set(config.names);
  const noted = (await backend.history.list(misfitTopic, mostWoken)) ?? [];
  const ids = noted.map(readMisfit).flatMap(({ id, handler }) => (names.has(handler) ? id : []));
  while (ids.length) await backend.administer(ids.splice(0, batchSize), { kind: "refit" });
}
