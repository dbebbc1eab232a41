import { type Backend, Db, onlyDeletes, settle, settleRest } from "@strandwork/core/internal";
import { hasManyQueues, withDistinctQueues } from "../claiming/claimer.js";
import type { Session } from "../statements/session.js";
import type { SqlStore } from "../store.js";
import { Completer } from "./complete.js";

export function settling({ executor: { dialect }, runner: { run }, rowsOn }: SqlStore): Backend["settle"] {
  const completer = new Completer();
  const own = (db: Session) => new Db(rowsOn(db, "own"));
  return async (outcomes, next) => {
    // A completion has to find the next ready job, which takes longer with these than the commit that it would save.
    const successors = !next || hasManyQueues(next) || next.forcedLatency ? "ready" : withDistinctQueues(next);
    if (!dialect.complete || !onlyDeletes(outcomes))
      return run("transaction", (db) =>
        settle(own(db), outcomes, (claims) => completer.complete(db, claims, successors)),
      );
    const { accepted, claims } = await run("statement", (db) => completer.complete(db, outcomes, successors));
    if (!accepted.includes(false)) return { accepted, claims };
    return { accepted: await run("transaction", (db) => settleRest(own(db), outcomes, accepted)), claims };
  };
}
