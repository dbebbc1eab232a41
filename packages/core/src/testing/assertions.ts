import { stripVTControlCharacters } from "node:util";
import { causesOf } from "../job/failure.js";

function isAssertion(thrown: unknown): thrown is object {
  try {
    const error = Object(thrown);
    // Node's assert, Chai, and so most of Vitest.
    if (error.name === "AssertionError") return true;
    // Vitest's custom matchers and snapshots.
    if (error.constructor?.name === "JestExtendError" || ("diffOptions" in error && "expected" in error)) return true;
    // Jest, whose matchers throw a plain error for a value of the wrong kind.
    return "matcherResult" in error || stripVTControlCharacters(error.message ?? "").startsWith("expect(received).");
  } catch {
    return false;
  }
}

/** The failed assertion that this error is, or that caused it. */
export const assertionIn = (thrown: unknown) => [thrown, ...causesOf(thrown)].find(isAssertion);
