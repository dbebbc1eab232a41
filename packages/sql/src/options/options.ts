import { ValidationError } from "@strandwork/core";
import { z } from "zod";

/** It is written into SQL, so it may hold nothing that would need escaping. */
export const identifier = z
  .string()
  .regex(/^[a-z_][a-z0-9_]{0,31}$/, "expected up to 32 lower-case letters, digits and underscores");
export const poolSize = z.int().min(1).max(1000).optional();

export const shaped = <T>(test: (value: never) => unknown, expected: string) =>
  z.custom<T>((value) => Object(value) === value && Boolean(test(value as never)), `expected ${expected}`).optional();

/** An unescaped `/`, `?` or `#` in a password ends the host early, and the rest would show in the driver's errors. */
function isWellFormed(url: string): boolean {
  // pg lets the host be left out, for a socket that is named in the query.
  const whole = url.replace("@/", "@localhost/");
  if (!URL.canParse(whole)) return false;
  const { pathname, search, hash, port } = new URL(whole);
  return !`${pathname}${hash}${port && !pathname ? search : ""}`.includes("@");
}

/** The message never repeats the value, which may hold a password. */
export const serverUrl = (...schemes: string[]) =>
  z
    .string()
    .refine(
      (url) => schemes.some((scheme) => url.startsWith(`${scheme}://`)),
      `expected a URL that starts with ${schemes[0]}://`,
    )
    .refine(isWellFormed, "cannot be parsed; percent-encode any special character in the password");

/** Checks an adapter's options, of which exactly one of `sources`, if there are any, must be given. */
export function parseOptions<Schema extends z.ZodObject>(
  schema: Schema,
  given: unknown,
  sources: string[] = [],
): z.output<Schema> {
  const result = schema.safeParse(given);
  const issue = result.error?.issues[0];
  if (issue?.code === "unrecognized_keys") throw new ValidationError(String(issue.keys[0]), "there is no such option");
  if (issue)
    throw new ValidationError(issue.path.join(".") || "options", issue.message.replace(/^Invalid input: /, ""));
  const options = result.data as z.output<Schema>;
  if (!sources.length) return options;
  const present = sources.filter((source) => options[source] !== undefined);
  if (present.length === 1 && options.poolSize !== undefined && options.url === undefined)
    throw new ValidationError("poolSize", `applies only to url; size your own ${present[0]} where you create it`);
  if (present.length === 1) return options;
  const [unset] = sources.filter((source) => source in (given as object));
  if (!present.length && unset) throw new ValidationError(unset, "is undefined");
  throw new ValidationError(present[1] ?? (sources[0] as string), `give exactly one of ${sources.join(", ")}`);
}
