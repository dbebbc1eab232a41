import type { Case } from "../../case.js";
import { administrationCases } from "./administration.js";
import { batchCases } from "./batches.js";
import { contentionCases, longStrandCase } from "./contention.js";
import { enqueueLimitCases } from "./enqueue-limits.js";
import { limitCases } from "./limits.js";
import { lockCases } from "./locks.js";
import { mergeCases } from "./merges.js";
import { modelCase, tourCase } from "./model.js";
import { sharedSingletonCases } from "./shared-singletons.js";
import { singletonCases } from "./singletons.js";
import { strandCases } from "./strands.js";
import { transactionCases } from "./transactions.js";
import { waitingCases } from "./waiting.js";

export const keyCases: Case[] = [
  ...strandCases,
  ...singletonCases,
  ...mergeCases,
  ...sharedSingletonCases,
  ...limitCases,
  ...enqueueLimitCases,
  ...transactionCases,
  ...administrationCases,
  ...waitingCases,
  ...lockCases,
  ...batchCases,
  tourCase,
  modelCase(1, 15),
  ...contentionCases,
  longStrandCase(300),
  longStrandCase(10_000),
];
