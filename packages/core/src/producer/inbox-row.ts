import type { NewInboxRow } from "../backend/inbox.js";
import { ValidationError } from "../errors.js";
import { inboxOptions } from "../job/options.js";
import { maxInboxOptionsBytes } from "../policy/inbox.js";
import { checkKey, parse } from "../support/input.js";
import { encode } from "../support/json.js";

/** For a producer that lacks the job's definition. It refuses what a worker would under any definition. */
export function inboxRow(name: string, payload: unknown, given: unknown, maxPayloadBytes: number): NewInboxRow {
  encode(payload, "payload", maxPayloadBytes);
  const { runAt, delay } = parse(inboxOptions, given, "options");
  if (runAt !== undefined && delay !== undefined) throw new ValidationError("delay", "cannot go with runAt");
  const options = JSON.stringify(given);
  if (Buffer.byteLength(options) > maxInboxOptionsBytes)
    throw new ValidationError("options", `is larger than the limit of ${maxInboxOptionsBytes} bytes`);
  return { name: checkKey("name", name), payload: JSON.stringify(payload), options };
}
