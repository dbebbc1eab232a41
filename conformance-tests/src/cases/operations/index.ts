import { needing } from "../pipelines/support.js";
import { committingCases } from "./committing.js";
import { openCases } from "./open.js";
import { runningCases } from "./running.js";

export const operationCases = needing(
  "operations",
  needing("transact", [...committingCases, ...runningCases, ...openCases]),
);
