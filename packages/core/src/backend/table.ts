export type Value = string | number | boolean | null;

/**
 * - `id`: decimal digits, for a number below 2⁶³. `long` and `int`: whole numbers of up to 53 and 32 bits.
 * - `key` and `longKey`: text of up to 300 and 800 bytes, which is compared as bytes. `text` has any length.
 * - `flag`: a boolean. `stage`: one of `stages`. `json`: an object or an array.
 */
export type FieldType = "id" | "long" | "int" | "flag" | "stage" | "key" | "longKey" | "text" | "json";

export interface Field {
  type: FieldType;
  nullable: boolean;
  /** Its name in SQL. */
  column: string;
  /** Set if it is no part of a row, but follows from the row's `settings`, so that a store can search by it. */
  derive?(settings: never): Value | undefined;
}

export interface Table {
  name: string;
  fields: Record<string, Field>;
  /** The fields that tell its rows apart. */
  key: string[];
  /** The fields of each. An index leaves out the rows in which its first field is null. */
  indexes: Record<string, string[]>;
  /** The fields that get the next id at an insert. Each table counts from 1, and never draws an id twice. */
  drawn: string[];
  /** A field of text that may be large, and is read only when it is asked for. */
  bulk?: string;
}

/** A type, then `?` if it may be null, then its column if that is not the field's name in snake case. */
type Spec = `${FieldType}${"" | "?"}${"" | ` as ${string}`}`;

type Specs<Name extends PropertyKey> = Record<Name, Spec>;

/** A table whose rows are `R`, and that also has the `Derived` fields. */
export type TableOf<R, Derived extends string = never> = Table & { types?: { row: R; derived: Derived } };

interface Description<R, Derived extends string, Name = keyof R & string> {
  /** In the order of their columns. */
  fields: Specs<keyof R>;
  derived?: Record<Derived, readonly [Spec, Required<Field>["derive"]]>;
  key: Name[];
  indexes?: Record<string, Name[]>;
  drawn?: Name[];
  bulk?: Name;
}

function fieldOf(name: string, spec: string): Field {
  const [type = "", column = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)] = spec.split(" as ");
  return { type: type.replace("?", "") as FieldType, nullable: type.endsWith("?"), column };
}

export function table<R, Derived extends string = never>(
  name: string,
  { fields: specs, derived, indexes = {}, drawn = [], ...rest }: Description<R, Derived>,
): TableOf<R, Derived> {
  const fields = Object.fromEntries([
    ...Object.entries<Spec>(specs).map(([field, spec]) => [field, fieldOf(field, spec)]),
    ...Object.entries<readonly [Spec, Field["derive"]]>(derived ?? {}).map(([field, [spec, derive]]) => [
      field,
      { ...fieldOf(field, spec), derive },
    ]),
  ]);
  return { name, fields, indexes, drawn, ...rest };
}
