import type { Case, Need } from "../../case.js";
import { diagnosisCases } from "./diagnosis.js";
import { historyCases } from "./history.js";
import { logCases } from "./logs.js";
import { scheduleRunCases } from "./schedule-runs.js";
import { searchCases } from "./search.js";
import { sortingCases } from "./sorting.js";
import { updateCases } from "./updates.js";

const needing = (needs: Need[], cases: Case[]) =>
  cases.map((one) => ({ ...one, needs: [...needs, ...(one.needs ?? [])] }));

export const onCallCases: Case[] = [
  ...needing(["search"], [...searchCases, ...sortingCases]),
  ...needing(["edit"], updateCases),
  ...needing(["history"], logCases),
  ...needing(["history", "schedules"], scheduleRunCases),
  ...historyCases,
  ...diagnosisCases,
];
