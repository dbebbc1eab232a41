import type { Case } from "../../case.js";

export const keyCases: Case[] = [];
