// What Strandwork's own packages share. It is no part of the public API.
export { servedText } from "./admin/workers.js";
export { explain, lastError, misfitAt, undoLabel, undoText, waitText } from "./diagnosis/explain.js";
export { keyMistake } from "./diagnosis/keys.js";
export { longWait } from "./diagnosis/problem.js";
export { fairLinePrefix } from "./policy/lines.js";
export { nextLogCheck } from "./policy/logs.js";
export { nameAndVersion } from "./policy/versions.js";
export { inboxRow } from "./producer/inbox-row.js";
export { muteConsoleLog } from "./runtime/console-log.js";
export { runText, zonedTime } from "./schedules/wording.js";
export { shownJson } from "./support/shown-json.js";
export { inert, withoutPasswords } from "./support/terminal.js";
export { editablePayload, parseEditedPayload, parsePayload } from "./support/typed-json.js";
export { clip, number, plural, quote, relative, span } from "./support/words.js";
