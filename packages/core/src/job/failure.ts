import { inspect } from "node:util";
import type { Failure } from "../backend/backend.js";
import { PermanentError, StepError, UnwindingError } from "../errors.js";
import { decode, encode } from "../support/json.js";
import { plainFieldsOf, storable } from "./error-fields.js";

const mostCauses = 10;
/** Characters of stack for an error, and for all its causes together. */
const stackRoom = { own: 4000, causes: 6000 };

type Thrown = Partial<Error> & { code?: unknown; errors?: unknown };

const permanence = Symbol.for("strandwork.permanent");

/** Whether it is a `PermanentError`, of any subclass and of any copy of this package, or has that class's code. */
export function isPermanent(thrown: unknown): boolean {
  try {
    return permanence in Object(thrown) || (thrown instanceof Error && (thrown as Thrown).code === "permanent");
  } catch {
    return false;
  }
}

export const isFromStep = (thrown: unknown) => thrown instanceof StepError || thrown instanceof UnwindingError;

function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  // It may be a whole HTTP response, with its request.
  const hasMembers = typeof value === "object" && !Array.isArray(value) && Object.keys(value ?? {}).length > 0;
  return inspect(hasMembers ? plainFieldsOf(value as object) : value, { maxStringLength: 2000 });
}

function fieldsOf(error: Thrown): Failure["fields"] {
  const storedApart = ["name", "message", "stack", "cause"];
  // The stored `code` is text, so a number is kept here as well.
  if (typeof error.code !== "number") storedApart.push("code");
  if (isFromStep(error)) storedApart.push("step");
  const fields = plainFieldsOf(error, storedApart);
  return Object.keys(fields).length ? JSON.parse(encode(fields, "error", Infinity)) : undefined;
}

function codeOf(thrown: unknown): string | undefined {
  try {
    const { code } = Object(thrown) as Thrown;
    return typeof code === "string" || typeof code === "number" ? storable(String(code), 100) : undefined;
  } catch {
    return undefined;
  }
}

/** Its `cause`, the `errors` of an aggregate, and theirs in turn, nearest first. */
export function causesOf(thrown: unknown): unknown[] {
  const found = new Set([thrown]);
  try {
    for (const error of found) {
      const { cause, errors } = Object(error) as Thrown;
      for (const next of [cause, ...(Array.isArray(errors) ? errors.slice(0, mostCauses) : [])]) {
        if (next !== undefined && next !== null && found.size <= mostCauses) found.add(next);
      }
    }
  } catch {
    // A getter threw. The causes before it still explain something.
  }
  return [...found].slice(1);
}

/** The headline is made anew, since a stack has the message as it first was, and no code. */
function describeCause(cause: unknown, room: number): string {
  try {
    const { name = "Error", message, stack } = Object(cause) as Thrown;
    if (typeof message !== "string") return storable(textOf(cause), room);
    const code = codeOf(cause);
    const frames = typeof stack === "string" ? (/\n +at .*/s.exec(stack)?.[0] ?? "") : "";
    return storable(`${name}${code === undefined ? "" : ` [${code}]`}: ${message.slice(0, room)}${frames}`, room);
  } catch {
    return "a value that cannot be read";
  }
}

/** Handlers throw anything: vast messages, cycles, objects whose getters throw. */
export function describeFailure(thrown: unknown): Failure {
  try {
    const { name, message, stack } = Object(thrown) as Thrown;
    if (typeof message !== "string") return { name: "Error", message: storable(textOf(thrown), 2000) };
    const causes = causesOf(thrown);
    const room = Math.floor(stackRoom.causes / causes.length);
    const parts = [
      ...(typeof stack === "string" ? [storable(stack, causes.length ? stackRoom.own : 6000)] : []),
      ...causes.map((cause) => `Caused by: ${describeCause(cause, room)}`),
    ];
    const code = [thrown, ...causes].map(codeOf).find((one) => one !== undefined);
    const fields = fieldsOf(thrown as Thrown);
    return {
      name: storable(String(name ?? "Error"), 100),
      message: storable(message, 2000),
      ...(code !== undefined && { code }),
      stack: parts.join("\n") || undefined,
      ...(fields && { fields }),
      ...(isPermanent(thrown) && { permanent: true }),
    };
  } catch {
    return { name: "Error", message: "The handler threw a value that cannot be read" };
  }
}

/** A stored failure as users get it, with the dates among its fields restored. */
export const readFailure = <F extends Pick<Failure, "fields">>(failure: F): F =>
  failure.fields ? { ...failure, fields: decode(JSON.stringify(failure.fields)) } : failure;

/** A stored failure as an error again, for a hook that is called when the one that was thrown is gone. */
export function errorFrom(failure: Failure): Error {
  const { name, message, code, stack = `${name}: ${message}`, fields, permanent } = readFailure(failure);
  const error = permanent ? new PermanentError(message) : new Error(message);
  return Object.assign(error, { name, stack }, code !== undefined && { code }, fields);
}
