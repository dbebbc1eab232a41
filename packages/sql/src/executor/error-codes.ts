import { StrandworkError } from "@strandwork/core";

type Code = string | number | undefined;

/** The errors that statements threw, with the server's code if they have one. Whatever else a script throws is not here. */
const codes = new WeakMap<object, Code>();

export const codeOf = (error: unknown): Code => codes.get(error as object);

export const cameFromStatement = (error: unknown) => codes.has(error as object);

export function noteCode(error: unknown, code: Code): void {
  if (Object(error) === error && !(error instanceof StrandworkError)) codes.set(error as object, code);
}
