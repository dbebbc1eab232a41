import type { Case } from "../case.js";
import { keyCases } from "./keys/index.js";
import { pipelineCases } from "./pipelines/index.js";

export const areas: Record<string, Case[]> = {
  keys: keyCases,
  pipelines: pipelineCases,
};
