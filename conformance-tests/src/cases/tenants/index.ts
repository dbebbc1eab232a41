import type { Case } from "../../case.js";
import { churnCase } from "./churn.js";
import { combinationCases } from "./combinations.js";
import { idempotencyCases } from "./idempotency.js";
import { inspectingCases } from "./inspecting.js";
import { optionCases } from "./options.js";
import { pauseCases } from "./pauses.js";
import { reservationCases } from "./reservations.js";
import { severalKeyCases } from "./several-keys.js";
import { tenantLimitCases } from "./tenant-limits.js";
import { turnCases } from "./turns.js";
import { unservedCases } from "./unserved.js";

export const tenantCases: Case[] = [
  ...turnCases,
  ...combinationCases,
  ...severalKeyCases,
  ...reservationCases,
  ...unservedCases,
  ...tenantLimitCases,
  ...pauseCases,
  ...idempotencyCases,
  ...inspectingCases,
  ...optionCases,
  churnCase(1, 1),
];
