import type { Case } from "../../case.js";
import { callingCases } from "./calling.js";
import { deadLetterCases } from "./dead-letters.js";
import { failingCases } from "./failing.js";
import { keyCases } from "./keys.js";
import { modelCase } from "./model.js";
import { raceCases } from "./races.js";
import { storingCases } from "./storing.js";
import { waitingCases } from "./waiting.js";

export const stepCases: Case[] = [
  ...storingCases,
  ...failingCases,
  ...waitingCases,
  ...callingCases,
  ...keyCases,
  ...deadLetterCases,
  ...raceCases,
  modelCase(1, 6),
].map((one) => ({ ...one, needs: ["steps", ...(one.needs ?? [])] }));
