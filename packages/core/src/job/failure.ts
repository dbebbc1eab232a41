import { inspect } from "node:util";
import type { Failure } from "../backend/backend.js";

const mostCauses = 10;
/** Characters of stack for an error, and for all its causes together. */
const stackRoom = { own: 4000, causes: 6000 };

type Thrown = Partial<Error> & { code?: unknown; errors?: unknown };

function storable(text: string, length: number): string {
  const cut = text.length > length ? `${text.slice(0, length)}…` : text;
  return cut.toWellFormed().replaceAll("\0", "\uFFFD");
}

const textOf = (value: unknown) => (typeof value === "string" ? value : inspect(value, { maxStringLength: 2000 }));

function codeOf(thrown: unknown): string | undefined {
  try {
    const { code } = Object(thrown) as Thrown;
    return typeof code === "string" || typeof code === "number" ? storable(String(code), 100) : undefined;
  } catch {
    return undefined;
  }
}

/** Its `cause`, the `errors` of an aggregate, and theirs in turn, nearest first. */
function causesOf(thrown: unknown): unknown[] {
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
    return {
      name: storable(String(name ?? "Error"), 100),
      message: storable(message, 2000),
      ...(code !== undefined && { code }),
      stack: parts.join("\n") || undefined,
    };
  } catch {
    return { name: "Error", message: "The handler threw a value that cannot be read" };
  }
}
