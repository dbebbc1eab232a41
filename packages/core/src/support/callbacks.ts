import { ValidationError } from "../errors.js";
import { isThenable } from "./flow.js";

/** For what a user's callback gave and no one will wait for. Left alone, its rejection would end the process. */
export function defuse<T>(value: T): T {
  if (isThenable(value)) value.then(undefined, () => {});
  return value;
}

/** For what a user's callback gave, where an answer is needed at once. */
export function synchronous<T>(field: string, value: T): T {
  if (isThenable(defuse(value))) throw new ValidationError(field, "the function must not be async or return a promise");
  return value;
}
