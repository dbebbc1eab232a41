import { type JobFilter, type JobState, jobStates, ValidationError } from "@strandwork/core";
import { parseEditedPayload } from "@strandwork/core/internal";

export type Query = Record<string, string | undefined>;

/** Each matches a job's name or key exactly. */
export const exactFields = [
  "queue",
  "name",
  "version",
  "tag",
  "key",
  "fairnessKey",
  "strand",
  "pipelineId",
  "parentId",
  "workerId",
] as const;
export const filterFields = ["search", ...exactFields, "when"] as const;

export const fieldTitles = {
  search: "Payload has",
  queue: "Queue",
  name: "Name",
  version: "Version",
  tag: "Tag",
  key: "Key",
  fairnessKey: "Fairness key",
  strand: "Strand",
  pipelineId: "Pipeline",
  parentId: "Called by",
  workerId: "Worker",
  when: "Time",
};

export type PageFilter = Partial<Record<(typeof filterFields)[number], string>> & { state?: JobState };

export function choice<T extends string>(query: Query, field: string, choices: readonly T[]): T | undefined {
  const value = query[field];
  if (!value || choices.includes(value as T)) return (value || undefined) as T | undefined;
  throw new ValidationError(field, `expected one of ${choices.join(", ")}`);
}

/** A form sends its empty fields too. Nothing is trimmed here, since keys compare as bytes. */
export function filterOf(query: Query): PageFilter {
  const state = choice(query, "state", jobStates);
  choice(query, "when", ["due", "future"]);
  const fields = filterFields.filter((field) => query[field]).map((field) => [field, query[field]]);
  return { ...(state && { state }), ...Object.fromEntries(fields) };
}

/** What is typed as a JSON object is looked for by its values, and anything else as text. */
export function searchOf(text: string): Pick<JobFilter, "payload" | "text"> {
  try {
    return text.startsWith("{") ? { payload: parseEditedPayload(text) } : { text };
  } catch {
    return { text };
  }
}

export function jobFilterOf<Rest extends Omit<JobFilter, "version">>({
  search,
  when,
  version,
  ...rest
}: Rest & Pick<PageFilter, "search" | "when" | "version">) {
  return {
    ...rest,
    ...(search && searchOf(search)),
    ...(version && { version: Number(version) }),
    ...(when && { due: when === "due" }),
  } as JobFilter;
}

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}
