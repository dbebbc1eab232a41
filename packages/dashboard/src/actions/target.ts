import { type SearchResult, ValidationError } from "@strandwork/core";
import type { JobAction } from "../job-actions.js";
import { filterFields, filterOf, jobFilterOf, type PageFilter, type Query } from "../query.js";
import { redactPayload } from "../redaction.js";
import type { Source } from "../source.js";

const foundAtOnce = 100;

/** The jobs that a request names: those of `ids` that fit the filter or, without `ids`, all that fit it. */
export type Target = PageFilter & { ids?: string[] };

/** A field that is missing, empty or misspelt must never widen an action to other jobs. */
export function targetOf({ ids, all, ...query }: Query): Target {
  for (const [field, value] of Object.entries(query)) {
    if (!["state", ...filterFields].includes(field)) throw new ValidationError(field, "there is no such filter");
    if (!value) throw new ValidationError(field, "must not be empty");
  }
  if (ids !== undefined) return { ...filterOf(query), ids: [...new Set(ids.split(","))] };
  if (all === "true") return filterOf(query);
  throw new ValidationError("ids", "select at least one job");
}

/** The ids in `target` whose state suits the action, oldest first. A search goes on until it has them all. */
export async function suitedIds(
  { client, redact }: Source,
  action: JobAction,
  target: Target,
  limit: number,
  after?: string,
) {
  const filter = jobFilterOf({ ...target, state: action.states.filter((one) => one === (target.state ?? one)) });
  if (!target.search) return client.jobs.ids(filter, { limit, after });
  const ids: string[] = [];
  for (let from: string | null | undefined = after; from !== null && ids.length < limit; ) {
    const page = { limit: Math.min(foundAtOnce, limit - ids.length), after: from, redact: redactPayload(redact) };
    const found: SearchResult = await client.jobs.search(filter, page);
    ids.push(...found.jobs.map((job) => job.id));
    from = found.next;
  }
  return ids;
}
