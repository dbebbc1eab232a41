export type Value = string | number | bigint | null | readonly (string | number | null)[];

/** SQL with a `?` for each value. Users' text only ever travels in `values`. */
export class Sql {
  constructor(
    readonly text: string,
    readonly values: readonly Value[] = [],
  ) {}
}

export const raw = (text: string) => new Sql(text);
export const nothing = raw("");

export function sql(strings: TemplateStringsArray, ...parts: (Sql | Value)[]): Sql {
  let text = strings[0] as string;
  const values: Value[] = [];
  for (const [i, part] of parts.entries()) {
    if (part instanceof Sql) for (const value of part.values) values.push(value);
    else values.push(part);
    text += (part instanceof Sql ? part.text : "?") + strings[i + 1];
  }
  return new Sql(text, values);
}

export const join = (parts: Sql[], separator = ", ") =>
  new Sql(
    parts.map((part) => part.text).join(separator),
    parts.flatMap((part) => part.values),
  );
