import type { NoticeRequest } from "../backend/backend.js";
import type { ClaimRef } from "../backend/job.js";
import { noticesToTake } from "../policy/notices.js";
import type { Flow } from "../support/flow.js";
import { type Db, idsOf } from "./db.js";
import type { Transactions } from "./transactions.js";

export async function takeFailures(run: Transactions, { owner, token, doubted, queues, names, limit }: NoticeRequest) {
  function* findFree(db: Db, lock?: "skip") {
    const find = (where: object) =>
      db.find("failure_notices", { index: "by_name", where: { name: names, queue: queues, ...where }, limit, lock });
    return [...(yield* find({ token: doubted, owner: {} })), ...(yield* find({ owner: null }))].slice(0, limit);
  }
  // A read first, so that a worker with nothing to announce opens no transaction.
  if (!(await run.read("read", findFree)).length) return [];
  return run.write("transaction", function* (db) {
    const taken = noticesToTake(yield* findFree(db, "skip")).map((notice) => ({
      ...notice,
      owner,
      token,
      takes: notice.takes + 1,
    }));
    yield* db.update("failure_notices", taken, ["owner", "token", "takes"]);
    return taken.map(({ jobId, takes }) => ({ id: jobId, takes }));
  });
}

export const noticesOf = (db: Db, jobId: string[]) => db.find("failure_notices", { index: "by_job", where: { jobId } });

export function* removeFailures(db: Db, refs: ClaimRef[]): Flow<void> {
  const wanted = new Set(refs.map(({ id, token }) => `${id} ${token}`));
  const notices = (yield* noticesOf(db, idsOf(refs))).filter(({ jobId, token }) => wanted.has(`${jobId} ${token}`));
  yield* db.delete("failure_notices", { id: idsOf(notices) });
}

export function* freeNotices(db: Db, owner: string): Flow<void> {
  const ids = yield* db.values("failure_notices", "id", { index: "by_owner", where: { owner }, lock: "skip" });
  const freed = ids.map((id) => ({ id, owner: null }));
  yield* db.update("failure_notices", freed, ["owner"]);
}
