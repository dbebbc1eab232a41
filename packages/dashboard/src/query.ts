import { type JobFilter, type JobState, jobStates, ValidationError } from "@strandwork/core";

export type Query = Record<string, string | undefined>;

export const filterFields = ["queue", "name", "tag", "key", "fairnessKey", "strand", "pipelineId"] as const;

export const fieldTitles = {
  queue: "Queue",
  name: "Name",
  tag: "Tag",
  key: "Key",
  fairnessKey: "Fairness key",
  strand: "Strand",
  pipelineId: "Pipeline",
};

export type PageFilter = Pick<JobFilter, (typeof filterFields)[number]> & { state?: JobState };

export function choice<T extends string>(query: Query, field: string, choices: readonly T[]): T | undefined {
  const value = query[field];
  if (!value || choices.includes(value as T)) return (value || undefined) as T | undefined;
  throw new ValidationError(field, `expected one of ${choices.join(", ")}`);
}

/** A form sends its empty fields too. Nothing is trimmed, since keys compare as bytes. */
export function filterOf(query: Query): PageFilter {
  const state = choice(query, "state", jobStates);
  const fields = filterFields.filter((field) => query[field]).map((field) => [field, query[field]]);
  return { ...(state && { state }), ...Object.fromEntries(fields) };
}

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}
