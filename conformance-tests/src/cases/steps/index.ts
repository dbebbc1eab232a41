import type { Case } from "../../case.js";
import { callingCases } from "./calling.js";
import { childFilterCases } from "./children.js";
import { deadLetterCases } from "./dead-letters.js";
import { failingCases } from "./failing.js";
import { keyCases } from "./keys.js";
import { modelCase } from "./model.js";
import { raceCases } from "./races.js";
import { replacedEventCases } from "./replaced-events.js";
import { resultCases } from "./results.js";
import { storingCases } from "./storing.js";
import { waitingCases } from "./waiting.js";

export const stepCases: Case[] = [
  ...storingCases,
  ...resultCases,
  ...failingCases,
  ...waitingCases,
  ...replacedEventCases,
  ...callingCases,
  ...childFilterCases,
  ...keyCases,
  ...deadLetterCases,
  ...raceCases,
  modelCase(1, 2),
  { ...modelCase(2, 30), name: "many more random runs of steps agree with the model", long: true },
].map((one) => ({ ...one, needs: ["steps", ...(one.needs ?? [])] }));
