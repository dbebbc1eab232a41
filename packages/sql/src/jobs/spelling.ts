import { type JobSettings, type Stage, stages } from "@strandwork/core/internal";
import { raw, type Sql, sql } from "../statements/sql.js";

/** Part of the stored format. */
export const stageCodes = Object.fromEntries(stages.map((stage, code) => [stage, code])) as Record<Stage, number>;

export const stageOf = (code: unknown) => stages[Number(code)] as Stage;

/** Written into the statement, so that the planner knows them. */
export const codes = (...list: Stage[]) => raw(list.map((stage) => stageCodes[stage]).join(", "));

/**
 * Whether the stage of `t` is in this range, for a read through another index than the stage's. The subqueries hide the
 * stages from PostgreSQL, whose statistics may say that no job has them, and that all that do are quick to read.
 */
export const stagesFrom = (first: Stage, last: Stage) =>
  raw(`t.stage between (select ${stageCodes[first]}) and (select ${stageCodes[last]})`);

/** Null if it is empty, as most jobs' settings and histories are. */
export function textUnlessEmpty(value: object): string | null {
  for (const _ in value) return JSON.stringify(value);
  return null;
}

export const noSettings: JobSettings = Object.freeze({});

/** A statement that stores a job's first step sets only its `journal` column, since no SQL writes JSON. */
export function settingsOf(text: unknown, journal: unknown): JobSettings {
  const settings: JobSettings = text ? JSON.parse(text as string) : noSettings;
  return journal && !settings.journal ? { ...settings, journal: { name: journal as string, round: 0 } } : settings;
}

/** Whether the column starts with this, as a range of its index. The rest of such a name is base64url. */
export const startsWith = (column: string, prefix: string) =>
  sql`(${raw(column)} >= ${prefix} and ${raw(column)} < ${`${prefix}~`})`;

/** The column of `t`, or null if it has more than `bytes`. */
export const ifSmall = (column: string, bytes: number): Sql =>
  bytes === Infinity
    ? raw(`t.${column}`)
    : sql`case when octet_length(t.${raw(column)}) <= ${Math.floor(bytes)} then t.${raw(column)} end`;
