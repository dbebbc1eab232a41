import type { Pipeline } from "../../backend/pipelines.js";
import { unsuccessful } from "../../policy/stages.js";
import type { Flow } from "../../support/flow.js";
import type { Db } from "../db.js";

/** What changes when a run ends or begins. */
export const runFields = [
  "status",
  "number",
  "startedAt",
  "finishedAt",
  "removeAt",
  "reason",
  "haltCode",
  "earlierRuns",
] as const;

/** Without the input and the output, which may be large. */
export function* readRuns(db: Db, id: string[], lock?: "wait"): Flow<Pipeline[]> {
  const rows = yield* db.find("pipelines", {
    where: { id },
    fields: ["id", "name", "createdAt", "plan", ...runFields],
    lock,
  });
  return rows.map((row) => ({ ...row, input: "", output: null }));
}

export const failuresOf = (pipelineId: string | string[]) => ({
  index: "by_pipeline",
  where: { pipelineId, stage: unsuccessful },
});

export const recordsFrom = (pipelineId: string, topic: string, from: number, limit: number) => ({
  where: { pipelineId, topic, position: { gte: String(from) } },
  limit,
});
