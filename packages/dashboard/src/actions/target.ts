import { type Client, ValidationError } from "@strandwork/core";
import type { JobAction } from "../job-actions.js";
import { filterFields, filterOf, type PageFilter, type Query } from "../query.js";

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

/** The ids in `target` whose state suits the action, oldest first. */
export function suitedIds(client: Client, action: JobAction, target: Target, limit: number, after?: string) {
  const state = action.states.filter((one) => one === (target.state ?? one));
  return client.jobs.ids({ ...target, state }, { limit, after });
}
