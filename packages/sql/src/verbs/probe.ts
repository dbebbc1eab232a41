import type { ClaimRequest, Flow, Hint } from "@strandwork/core/backend";
import type { Row } from "../statements/queries.js";
import { numberOrNull, type Session, textOrNull } from "../statements/session.js";
import { join, raw, sql } from "../statements/sql.js";
import { hasClaimable, nextClaimable } from "./claim.js";
import { hasManyQueues } from "./claimer.js";
import { earliest } from "./gates.js";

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
  const newest = (table: "nudges" | "inbox") => sql`(select ${db.id} from ${db.t[table]} t order by t.id desc limit 1)`;
  const row = (yield* db.first(sql`select ${nextTests()} as ready, ${newest("nudges")} as nudge,
    ${newest("inbox")} as inbox, ${earliest(db, "jobs", "wake_at")} as wake_at`)) as Row;
  let ready = Number(row.ready) === 1;
  while (!ready && tests.length) ready = Number((yield* db.first(sql`select ${nextTests()} as ready`))?.ready) === 1;
  for (const request of requests.filter(hasManyQueues))
    ready ||= (yield* nextClaimable(db, request, undefined, 1)).entries.length > 0;
  return { ready, nudge: textOrNull(row.nudge), inbox: textOrNull(row.inbox), wakeAt: numberOrNull(row.wake_at) };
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
