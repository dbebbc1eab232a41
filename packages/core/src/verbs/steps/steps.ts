import type { StepStore, StepWrite } from "../../backend/steps.js";
import type { Db } from "../db.js";
import type { Transactions } from "../transactions.js";
import { emit, readEvents } from "./events.js";
import { writeSteps } from "./write.js";

const writeOne = (write: StepWrite) =>
  function* (db: Db) {
    return (yield* writeSteps(db, [write]))[0] ?? null;
  };

export const stepStore = (run: Transactions): StepStore => ({
  read: (journal, page) =>
    run.read("read", function* (db) {
      const rows = yield* db.sized("steps", {
        where: { journal, slot: { gt: page?.after ?? -1 } },
        limit: page?.limit,
      });
      return rows.map(({ journal, bytes, ...record }) => record).sort((a, b) => a.slot - b.slot);
    }),

  write: (writes) => run.write("transaction", (db) => writeSteps(db, writes)),
  transact: run.store.lend && ((work, lease) => run.lend(work, writeOne, lease)),
  emit: (event, tx) => run.produce(tx, true, (db) => emit(db, event)),

  events: (key, maxBytes) =>
    run.read("read", function* (db) {
      return { now: yield* db.now(), events: yield* readEvents(db, { where: { key } }, maxBytes) };
    }),

  replacedEvents: (awaitedAs, since, maxBytes) =>
    run.read("read", (db) =>
      readEvents(
        db,
        { index: "by_key", where: { awaitedAs, expiresAt: { gt: since } }, per: "awaitedAs", limit: 1 },
        maxBytes,
      ),
    ),
});
