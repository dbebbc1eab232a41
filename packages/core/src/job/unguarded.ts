import { concurrencyEntries } from "./keys.js";
import type { ParsedOptions } from "./options.js";

const guards = ["singleton", "idempotency", "enqueueLimit", "totalLimit", "enqueueThrottle"];

/** Names an option by which an enqueue could be dropped or rejected. A job that another job relies on can have none. */
export function guardOf(options: ParsedOptions): string | undefined {
  const { singleton, idempotency } = options;
  const groups: Record<string, unknown>[] = [{ singleton, idempotency }, ...concurrencyEntries(options)];
  return guards.find((guard) => groups.some((group) => group[guard] !== undefined));
}
