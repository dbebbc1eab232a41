import type { Case } from "../../case.js";
import { haltingCases } from "./halting.js";
import { scheduleCases } from "./schedules.js";
import { shapeCases } from "./shapes.js";
import { storageCases } from "./storage.js";
import { unwindingCases } from "./unwinding.js";

export const pipelineCases: Case[] = [
  ...shapeCases,
  ...haltingCases,
  ...storageCases,
  ...unwindingCases,
  ...scheduleCases,
];
