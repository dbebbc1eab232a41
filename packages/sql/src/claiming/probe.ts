import {
  type ClaimRequest,
  type Flow,
  type Hint,
  newestProbe,
  type Probe,
  timeProbes,
} from "@strandwork/core/internal";
import { firsts } from "../rows/firsts.js";
import type { Session } from "../statements/session.js";
import { join, raw, sql } from "../statements/sql.js";
import { hasClaimable, nextClaimable } from "./claim.js";
import { hasManyQueues } from "./claimer.js";

/** SQLite refuses an expression that is nested 1,000 deep. */
const requestsPerStatement = 100;

/** What a probe saw: whether a job can be claimed, the newest nudge and inbox row, and the earliest wake time. */
export interface Signs {
  ready: boolean;
  nudge: string | null;
  inbox: string | null;
  wakeAt: number | null;
}

export const noSigns: Signs = { ready: false, nudge: null, inbox: null, wakeAt: null };

/** Takes no lock, and for most workers is one statement. */
export function* probe(db: Session, requests: ClaimRequest[]): Flow<Signs> {
  const tests = requests.filter((request) => !hasManyQueues(request)).map((request) => hasClaimable(db, request));
  const nextTests = () => join([raw("1 = 0"), ...tests.splice(0, requestsPerStatement)], " or ");
  const probes = [newestProbe("nudges"), newestProbe("inbox"), timeProbes[0] as Probe];
  const { row, values } = yield* firsts(db, probes, sql`, ${nextTests()} as ready`);
  let ready = Number(row.ready) === 1;
  while (!ready && tests.length) ready = Number((yield* db.first(sql`select ${nextTests()} as ready`))?.ready) === 1;
  for (const request of requests.filter(hasManyQueues))
    ready ||= (yield* nextClaimable(db, request, undefined, 1)).entries.length > 0;
  const [nudge, inbox, wakeAt] = values;
  return { ready, nudge, inbox, wakeAt } as Signs;
}

/** A nudge or an inbox row may stay for long, as when no worker has its job, so each is announced only once. */
export function hintsOf(signs: Signs, before: Signs): Hint[] {
  const isNew = (field: "nudge" | "inbox") => signs[field] !== null && signs[field] !== before[field];
  const hints: Hint[] = [];
  if (signs.ready) hints.push("ready");
  if (isNew("nudge") || (signs.wakeAt ?? Infinity) < (before.wakeAt ?? Infinity)) hints.push("gates");
  if (isNew("inbox")) hints.push("inbox");
  return hints;
}
