import { serialize } from "node:v8";
import { PermanentError } from "../../errors.js";

/** Another attempt would come to the same end, so a value that cannot be copied fails its job for good. */
export function copyOf(what: string, value: unknown): Uint8Array {
  try {
    return serialize(value);
  } catch (cause) {
    const problem = `The ${what} of an isolated handler must be plain data, with no function, stream or generator`;
    throw new PermanentError(problem, { cause });
  }
}
