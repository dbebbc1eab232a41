import { versionKeyCases } from "./keys.js";
import { versionRunningCases } from "./running.js";
import { versionTellingCases } from "./telling.js";

export const versionCases = [...versionRunningCases, ...versionKeyCases, ...versionTellingCases];
