import type { Case } from "../../case.js";
import { diagnosisCases } from "./diagnosis.js";
import { historyCases } from "./history.js";
import { logCases } from "./logs.js";
import { scheduleRunCases } from "./schedule-runs.js";
import { searchCases } from "./search.js";
import { sortingCases } from "./sorting.js";
import { updateCases } from "./updates.js";

export const onCallCases: Case[] = [
  ...searchCases,
  ...sortingCases,
  ...updateCases,
  ...logCases,
  ...scheduleRunCases,
  ...historyCases,
  ...diagnosisCases,
];
