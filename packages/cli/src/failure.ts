import { inspect } from "node:util";

/** Ends the command with status 1. Each of `details` is printed on a line of its own. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly details: string[] = [],
  ) {
    super(message);
  }
}

export function messageOf(thrown: unknown): string {
  // A host with several addresses refuses a connection with one of these, which has no message.
  if (thrown instanceof AggregateError && !thrown.message) return thrown.errors.map(messageOf).join("; ");
  const message = (thrown as { message?: unknown } | null)?.message;
  if (typeof message === "string") return message;
  return typeof thrown === "string" ? thrown : inspect(thrown, { breakLength: Infinity });
}
