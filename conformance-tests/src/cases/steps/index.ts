import type { Case } from "../../case.js";
import { callingCases } from "./calling.js";
import { changedCodeCases } from "./changed-code.js";
import { childCases } from "./children.js";
import { continuingCases } from "./continuing.js";
import { deadLetterCases } from "./dead-letters.js";
import { failedUndoCases } from "./failed-undos.js";
import { failingCases } from "./failing.js";
import { inDoubtCases } from "./in-doubt.js";
import { keyCases } from "./keys.js";
import { modelCase } from "./model.js";
import { ownLimitCases } from "./own-limits.js";
import { raceCases } from "./races.js";
import { replacedEventCases } from "./replaced-events.js";
import { replayCases } from "./replays.js";
import { resultCases } from "./results.js";
import { sideBySideCases } from "./side-by-side.js";
import { storingCases } from "./storing.js";
import { swallowingCases } from "./swallowing.js";
import { undoingCases } from "./undoing.js";
import { childUndoCases } from "./undoing-children.js";
import { unwindingCases } from "./unwinding.js";
import { waitingCases } from "./waiting.js";

export const stepCases: Case[] = [
  ...storingCases,
  ...resultCases,
  ...failingCases,
  ...waitingCases,
  ...replacedEventCases,
  ...callingCases,
  ...childCases,
  ...keyCases,
  ...deadLetterCases,
  ...raceCases,
  ...undoingCases,
  ...unwindingCases,
  ...swallowingCases,
  ...inDoubtCases,
  ...sideBySideCases,
  ...childUndoCases,
  ...failedUndoCases,
  ...changedCodeCases,
  ...ownLimitCases,
  ...continuingCases,
  ...replayCases,
  modelCase(1, 2),
  { ...modelCase(2, 30), name: "many more random runs of steps agree with the model", long: true },
];
