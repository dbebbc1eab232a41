import type { Case } from "../../case.js";
import { churnCase } from "./churn.js";
import { combinationCases } from "./combinations.js";
import { idempotencyCases } from "./idempotency.js";
import { inspectingCases } from "./inspecting.js";
import { optionCases } from "./options.js";
import { pauseCases } from "./pauses.js";
import { reservationCases } from "./reservations.js";
import { severalKeyCases } from "./several-keys.js";
import { turnCases } from "./turns.js";

export const tenantCases: Case[] = [
  ...turnCases,
  ...combinationCases,
  ...severalKeyCases,
  ...reservationCases,
  ...pauseCases,
  ...idempotencyCases,
  ...inspectingCases,
  ...optionCases,
  churnCase(1, 1),
];
