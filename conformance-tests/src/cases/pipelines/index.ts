import type { Case } from "../../case.js";
import { haltingCases } from "./halting.js";
import { scheduleCases } from "./schedules.js";
import { shapeCases } from "./shapes.js";
import { storageCases } from "./storage.js";
import { needing } from "./support.js";

export const pipelineCases: Case[] = [
  ...needing("pipelines", [...shapeCases, ...haltingCases, ...storageCases]),
  ...needing("schedules", scheduleCases),
];
