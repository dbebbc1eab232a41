import { inspect } from "node:util";
import { isNativeError } from "node:util/types";
import { describeFailure } from "../../job/failure.js";
import { readable } from "../../support/vast-text.js";

/** The arguments of `ctx.log`, as text. */
export interface LogEntry {
  message: string;
  fields?: string;
}

/** In characters. */
const longest = { message: 2000, fields: 4000 };

const clipped = (text: string, length: number) => (text.length > length ? `${text.slice(0, length)}…` : text);

function plain(_: string, value: unknown) {
  if (typeof value === "string") return readable(value);
  if (typeof value === "bigint") return String(value);
  if (!isNativeError(value)) return value;
  const { name, message, code } = describeFailure(value);
  return { name, message, code };
}

function fieldsText(fields: unknown): string {
  const named =
    typeof fields === "object" && !Array.isArray(fields) && !isNativeError(fields) ? fields : { value: fields };
  let text: string;
  try {
    text = JSON.stringify(named, plain);
    if (text.startsWith("{") && text.length <= longest.fields) return text;
  } catch {
    text = inspect(named);
  }
  return JSON.stringify({ cutFields: clipped(text, longest.fields / 2) });
}

/** It takes whatever it is given, because a line of the log must never be why a job fails. */
export const logEntry = (message: unknown, fields: unknown): LogEntry => ({
  message: clipped(typeof message === "string" ? readable(message) : inspect(message), longest.message),
  ...(fields !== undefined && fields !== null && { fields: fieldsText(fields) }),
});
