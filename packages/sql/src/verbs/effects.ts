import { type Change, discardNudge, effectsOf, type Flow, nudgesFor } from "@strandwork/core/backend";
import { eventCells } from "../schema/step-rows.js";
import type { Session } from "../statements/session.js";
import { Insertion } from "./insertion.js";
import { withPayloads } from "./payloads.js";
import { recordCells } from "./records.js";
import { nudge } from "./signals.js";

/** For changes that have been written. It leaves out their nudges. */
export function* storeEffects(db: Session, changes: Change[]): Flow<void> {
  const effects = effectsOf(changes);
  if (!effects) return;
  const { deadLetters, journals } = effects;
  yield* withPayloads(db, "finished_jobs", deadLetters, function* (some) {
    const rows = some.map(({ row, payload }) => row(payload));
    yield* new Insertion(rows, []).run(db);
  });
  if (effects.answers.length || effects.records.length) {
    const now = yield* db.now();
    yield* db.upsert(
      "records",
      effects.records.map((record) => record(now)),
      recordCells,
    );
    yield* db.insert(
      "events",
      effects.answers.map((answer) => answer(now)),
      eventCells,
    );
  }
  // At REPEATABLE READ, InnoDB would lock the gaps beside the journal, in which other jobs store their steps.
  yield* db.inCallersTransaction ? nudge(db, journals.map(discardNudge)) : db.remove("steps", "name", journals);
}

/** For changes that `forgetting` has made. It leaves the jobs themselves alone. */
export function* forgetSteps(db: Session, changes: Change[]): Flow<void> {
  yield* storeEffects(db, changes);
  yield* nudge(db, nudgesFor(changes));
}
