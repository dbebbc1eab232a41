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
  let i = 0;
  for (const part of parts) {
    if (part instanceof Sql) for (const value of part.values) values.push(value);
    else values.push(part);
    text += (part instanceof Sql ? part.text : "?") + strings[++i];
  }
  return new Sql(text, values);
}

export function join(parts: Sql[], separator = ", "): Sql {
  const values: Value[] = [];
  for (const part of parts) for (const value of part.values) values.push(value);
  return new Sql(parts.map((part) => part.text).join(separator), values);
}
