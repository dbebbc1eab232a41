// The type checker's share of what `encodeResult` refuses. It speaks up before a step has had its effect.

type Callable = (...args: never[]) => unknown;
type IsAny<T> = 0 extends 1 & T ? true : false;
type Names<T> = keyof T & (string | number);

/** Whether the value has a function among the members that `Base` lacks. */
type MethodOf<T, Base> = {
  [Name in Exclude<Names<T>, keyof Base>]: IsAny<T[Name]> extends true
    ? never
    : [Extract<T[Name], Callable>] extends [never]
      ? never
      : Name;
}[Exclude<Names<T>, keyof Base>];

type Methods<T, Base> = [MethodOf<T, Base>] extends [never] ? never : "an object with methods";

/** What in `T` cannot be stored, in words. `Above` has an element for each level, so that a recursive type ends. */
type Unstorable<T, Above extends unknown[] = []> =
  IsAny<T> extends true
    ? never
    : Above["length"] extends 12
      ? never
      : T extends string | number | bigint | boolean | null | undefined
        ? never
        : T extends readonly unknown[]
          ? Methods<T, unknown[]> | Unstorable<T[number], [...Above, 0]>
          : T extends Date
            ? Methods<T, Date>
            : T extends object
              ? [Known<T> | Methods<T, unknown>] extends [never]
                ? { [Name in Names<T>]: Unstorable<T[Name], [...Above, 0]> }[Names<T>]
                : [Known<T>] extends [never]
                  ? Methods<T, unknown>
                  : Known<T>
              : Known<T>;

// biome-ignore format: a line for each type
type Known<T> =
  T extends symbol ? "a symbol"
  : T extends Callable | (abstract new (...args: never[]) => unknown) ? "a function"
  : T extends PromiseLike<unknown> ? "a promise that is not awaited"
  : T extends ReadonlyMap<unknown, unknown> ? "a Map"
  : T extends ReadonlySet<unknown> ? "a Set"
  : T extends ArrayBufferView | ArrayBufferLike ? "binary data"
  : T extends Error ? (keyof Error extends keyof T ? "an Error" : never)
  : never;

/**
 * For a type parameter, the checker judges a conditional type by its branch that is not `any`. So a generic helper
 * around `ctx.step` compiles, and its results are checked when it runs.
 */
// biome-ignore lint/suspicious/noExplicitAny: see above
type Objection<T> = [Unstorable<T>] extends [never] ? never : any;

/** Its name is what the compiler's message says. */
type CannotStoreResultWith<What> = { "a step's result must be plain data, but this one is or holds": What };

type Storable<T> = [Objection<T>] extends [never] ? unknown : CannotStoreResultWith<Unstorable<T>>;

/** The work of a step. It does not compile if what it returns, or resolves with, cannot be stored. */
export type StepWork<Result, Args extends unknown[] = []> = ((...args: Args) => Result) &
  NoInfer<Storable<Awaited<Result>>>;
