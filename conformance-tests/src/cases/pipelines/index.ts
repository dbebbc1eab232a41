import type { Case } from "../../case.js";

export const pipelineCases: Case[] = [];
