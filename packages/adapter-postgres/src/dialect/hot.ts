import {
  type ClaimRef,
  type ClaimRequest,
  compareClaimOrder,
  compareIds,
  type Flow,
  type Hint,
  type JobRow,
  newToken,
  type Settled,
  type StepStored,
  type StepWrite,
} from "@strandwork/core/internal";
import {
  type Among,
  type Claimed,
  ClaimRow,
  type Queries,
  type Row,
  raw,
  type Sql,
  type Successors,
  settingsOf,
  sql,
  textUnlessEmpty,
} from "@strandwork/sql";

const [lowest, highest] = [-(2 ** 31), 2 ** 31 - 1];

type Extras = [
  name: string,
  attempts: number,
  crashes: number,
  careful: number,
  settings: string | null,
  journal: string | null,
  pipelineId: string | null,
  pipelineStep: number | null,
];

export const enqueueCall = (schema: Sql, { queue, name, tag, priority, settings, payload, salt }: JobRow) =>
  sql`${schema}.enqueue_v3(${queue}, ${name}, ${tag}, ${priority}, ${textUnlessEmpty(settings)}, ${payload}, ${salt})`;

function requestValues(request: ClaimRequest, token: string): Sql {
  const { owner, queues, names, limit, minPriority = lowest, maxPriority = highest } = request;
  const { forcedLatency = 0, maxBytes = Number.MAX_SAFE_INTEGER, skipShapes: skipped = [] } = request;
  return sql`${owner}, ${token}, ${queues}, ${names}, ${limit}, ${request.prefetch ? "t" : "f"},
    ${forcedLatency}, ${minPriority}, ${maxPriority}, ${maxBytes}, ${skipped.map(({ queue }) => queue)}, ${skipped.map(({ shape }) => shape)}`;
}

function claimsOf(rows: Row[], request: ClaimRequest, token: string, queueOf?: Map<string, string>): ClaimRow[] {
  let [lastRest, numbers] = ["", [] as number[]];
  const claims = (rows as { head: string; body: string }[]).map(({ head, body }) => {
    const [comma, bracket] = [head.indexOf(","), head.indexOf("[")];
    const [id, rest] = [head.slice(0, comma), head.slice(comma + 1)];
    // Jobs that were enqueued together mostly differ only in their ids.
    if (rest !== lastRest) [lastRest, numbers] = [rest, rest.split(",", 6).map(Number)];
    const [priority = 0, orderAt = 0, queue = 0, name = 0, strands, salt = 0] = numbers;
    const extras: Extras | undefined = bracket < 0 ? undefined : JSON.parse(head.slice(bracket));
    const claim = new ClaimRow(
      id,
      token,
      extras ? extras[0] : (request.names[name - 1] as string),
      (queueOf?.get(id) ?? request.queues[queue - 1]) as string,
      body,
      priority,
      orderAt,
      salt,
    );
    claim.stranded = strands === 1;
    if (!extras) return claim;
    const [, attempts, crashes, careful, settings, journal, pipelineId, pipelineStep] = extras;
    return Object.assign(claim, {
      attempts,
      crashes,
      careful: careful === 1,
      settings: settingsOf(settings, journal),
      pipelineId,
      pipelineStep,
    });
  });
  return claims.sort(compareClaimOrder);
}

export function* claim(
  schema: Sql,
  db: Queries,
  request: ClaimRequest,
  token: string,
  { after: bookmark, ids }: Among,
): Flow<Claimed> {
  const after = bookmark ?? { priority: request.minPriority ?? lowest, orderAt: Number.MIN_SAFE_INTEGER, id: "0" };
  const values = requestValues(ids ? { ...request, queues: [] } : request, token);
  const rows = yield* db.all(sql`select head, body
    from ${schema}.claim_v3(${values}, ${after.priority}, ${after.orderAt}, ${after.id}, ${ids ? [...ids.keys()] : null})`);
  return claimsOf(rows, request, token, ids);
}

const noRequest: ClaimRequest = { owner: "", queues: [], names: [], limit: 0 };

/** `announcement` is the channel and the message that tell other processes of ready jobs. */
export function* complete(
  schema: Sql,
  db: Queries,
  claims: ClaimRef[],
  successors: Successors,
  announcement: Sql,
): Flow<Settled> {
  // In id order, as every other write that waits for its rows is.
  const sorted = claims.toSorted((a, b) => compareIds(a.id, b.id));
  const list = (field: keyof ClaimRef) => `{${sorted.map((claim) => claim[field]).join(",")}}`;
  const [request, token] = typeof successors === "string" ? [noRequest, "0"] : [successors, newToken()];
  const rows = yield* db.all(sql`select head, body from ${schema}.complete_v3(${list("id")}, ${list("token")},
    ${successors === "nudge" ? raw("null, null") : announcement}, ${requestValues(request, token)})`);
  const { head: hints, body: positions } = rows.pop() as { head: string | null; body: string | null };
  for (const hint of hints?.split(" ") ?? []) db.hints.add(hint as Hint);
  const good = positions === null ? undefined : new Set(positions.split(",").map((n) => sorted[Number(n) - 1]));
  return { accepted: claims.map((claim) => good?.delete(claim) ?? true), claims: claimsOf(rows, request, token) };
}

export function* storeSteps(schema: Sql, db: Queries, writes: StepWrite[]): Flow<(StepStored | undefined)[]> {
  // In id order, as every other write that waits for its rows is.
  const sorted = writes.toSorted((a, b) => compareIds(a.id, b.id));
  const list = (cell: (write: StepWrite) => string | number) => `{${sorted.map(cell).join(",")}}`;
  // JSON has no line breaks, and in an array each of its quotes would have to be escaped and parsed.
  const details = sorted.map((write) => JSON.stringify(write.details)).join("\n");
  const row = yield* db.first(sql`select journals, now_ms from ${schema}.store_steps_v3(${list(({ id }) => id)},
    ${list(({ token }) => token)}, ${list(({ slot }) => slot)},
    ${list(({ took = 0 }) => took)}, ${details}, ${sorted.map(({ value }) => value)})`);
  const journals = String(row?.journals).split(",");
  const journalOf = new Map(sorted.map((write, i) => [write, journals[i]]));
  const finishedAt = Number(row?.now_ms);
  return writes.map((write) => {
    const { slot, details, value, took = 0 } = write;
    const journal = journalOf.get(write);
    return journal
      ? { journal, record: { slot, startedAt: finishedAt - took, finishedAt, details, value } }
      : undefined;
  });
}
