import { liveWorkers } from "../admin/workers.js";
import { quote, span } from "../support/words.js";
import { type Check, longWait, worst } from "./problem.js";

/** Rows that have a worker, and do not move all the same. */
export const stalledInbox: Check = async function* ({ backend, inbox }, now) {
  const stalls = (await liveWorkers(backend, now)).flatMap(({ id, details: { inboxStall } }) =>
    inboxStall && (inboxStall.error !== undefined || inboxStall.waited > longWait) ? { ...inboxStall, id } : [],
  );
  // A heartbeat is some seconds old, and the rows may have moved since.
  if (!stalls.length || !(await inbox.stats({ max: 1 })).length) return;
  const byRow = new Map(stalls.map((stall) => [stall.row?.id, stall]));
  for (const { id, row, waited, error } of [...byRow.values()].slice(0, worst.limit)) {
    const cause = error ?? "an open transaction holds it or one of its keys, or it waits behind another worker's row.";
    const message = row
      ? `Inbox row ${row.id} (${quote(row.name)}) has not moved for ${span(waited)}: ${cause}`
      : `Worker ${id} has been unable to move the inbox's rows for ${span(waited)}: ${cause}`;
    yield { kind: "inboxStalled", level: error ? "error" : "warning", message, name: row?.name, workerId: id };
  }
};
