import {
  type Claim,
  type ClaimRef,
  type ClaimRequest,
  compareClaimOrder,
  compareIds,
  type Flow,
  type JobRow,
} from "@strandwork/core/backend";
import {
  type Bookmark,
  type Claimed,
  nothing,
  type Session,
  Sql,
  settingsOf,
  settingsText,
  sql,
} from "@strandwork/sql";

const [lowest, highest] = [-(2 ** 31), 2 ** 31 - 1];

type Extras = [
  name: string,
  attempts: number,
  crashes: number,
  careful: number,
  settings: string | null,
  pipelineId: string | null,
  step: number | null,
];

export function* enqueue(schema: Sql, db: Session, row: JobRow, announcement: string | undefined): Flow<string> {
  const text = `select ${schema.text}.enqueue(?, ?, ?, ?, ?, ?) as id${announcement ? `, ${announcement}::text as notified` : ""}`;
  const values = [row.queue, row.name, row.tag, row.priority, settingsText(row.settings), row.payload];
  return (yield* db.first(new Sql(text, values)))?.id as string;
}

export function* claim(
  schema: Sql,
  db: Session,
  request: ClaimRequest,
  token: string,
  bookmark: Bookmark | undefined,
): Flow<Claimed> {
  const { owner, names, limit, minPriority = lowest, maxPriority = highest, forcedLatency = 0 } = request;
  const queues = [...new Set(request.queues)];
  const after = bookmark ?? { priority: minPriority, runAt: Number.MIN_SAFE_INTEGER, id: "0" };
  const rows =
    yield* db.all(sql`select head, body from ${schema}.claim(${owner}, ${token}, ${queues}, ${names}, ${limit},
    ${request.prefetch ? "t" : "f"}, ${forcedLatency}, ${maxPriority}, ${after.priority}, ${after.runAt}, ${after.id})`);
  const claims = rows.map(({ head, body }): Claim & Bookmark => {
    const bracket = (head as string).indexOf("[");
    const [id, priority, runAt, queue, name] = (head as string).split(",", 5);
    const extras: Extras | undefined = bracket < 0 ? undefined : JSON.parse((head as string).slice(bracket));
    return {
      id: id as string,
      token,
      name: extras ? extras[0] : (names[Number(name) - 1] as string),
      queue: queues[Number(queue) - 1] as string,
      payload: body as string,
      attempts: extras ? extras[1] : 0,
      crashes: extras ? extras[2] : 0,
      careful: extras?.[3] === 1,
      settings: settingsOf(extras?.[4]),
      pipelineId: extras ? extras[5] : null,
      step: extras ? extras[6] : null,
      priority: Number(priority),
      runAt: Number(runAt),
    };
  });
  return { claims: claims.sort(compareClaimOrder), last: claims.at(-1) };
}

/** `announcement` is an expression that tells other processes of ready jobs. Without it, no strand is handed over. */
export function* complete(
  schema: Sql,
  db: Session,
  claims: ClaimRef[],
  announcement: Sql | undefined,
): Flow<boolean[]> {
  // In id order, as every other write that waits for its rows is.
  const sorted = claims.toSorted((a, b) => compareIds(a.id, b.id));
  const list = (field: keyof ClaimRef) => `{${sorted.map((claim) => claim[field]).join(",")}}`;
  const row = yield* db.first(sql`select accepted, nudged, readied
    ${announcement ? sql`, case when readied > 0 then ${announcement}::text end as notified` : nothing}
    from ${schema}.complete(${list("id")}, ${list("token")}, ${announcement ? "t" : "f"})`);
  if (Number(row?.readied) > 0) db.hints.add("ready");
  if (Number(row?.nudged) > 0) db.hints.add("gates");
  if (row?.accepted === null) return claims.map(() => true);
  const accepted = new Set(
    String(row?.accepted)
      .split(",")
      .map((n) => sorted[Number(n) - 1]),
  );
  return claims.map((claim) => accepted.delete(claim));
}
