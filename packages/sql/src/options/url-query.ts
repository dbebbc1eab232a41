import { ValidationError } from "@strandwork/core";

export interface Setting {
  /** Without case, `-` or `_`. */
  name: string;
  value: string;
  /** As the user wrote it, in the URL or the environment. */
  spelling: string;
  /** Its text in the URL. One from the environment has none. */
  pair?: string;
}

export const plain = (word: string) => word.toLowerCase().replace(/[-_]/g, "");

/** A URL's settings. Each is taken out as it is understood, and the driver gets the rest. */
export class UrlQuery {
  readonly #base: string;
  #left: Setting[];

  /** `variables` names, for a setting, the environment variable that stands in when the URL lacks it. */
  constructor(
    private readonly field: string,
    url: string,
    variables: Record<string, string> = {},
  ) {
    const [, base = "", query = ""] = /^([^?]*)\??([^#]*)/s.exec(url) ?? [];
    this.#base = base;
    this.#left = query
      .split("&")
      .flatMap((pair) =>
        [...new URLSearchParams(pair)].map(([spelling, value]) => ({ name: plain(spelling), value, spelling, pair })),
      );
    for (const [name, spelling] of Object.entries(variables)) {
      const value = process.env[spelling];
      if (value) this.#left.push({ name, value, spelling });
    }
  }

  get url(): string {
    const pairs = this.#left.flatMap(({ pair }) => pair ?? []);
    return pairs.length ? `${this.#base}?${pairs.join("&")}` : this.#base;
  }

  /** Those in the URL, or else those in the environment. */
  takeAll(matches: (name: string) => boolean): Setting[] {
    // `name=` is what a template leaves when its variable is unset.
    const found = this.#left.filter(({ name, value, pair }) => matches(name) && (value || !pair?.endsWith("=")));
    this.#left = this.#left.filter(({ name }) => !matches(name));
    const written = found.filter(({ pair }) => pair);
    return written.length ? written : found;
  }

  /** The last that has one of these names. */
  take(...names: string[]): Setting | undefined {
    return this.takeAll((name) => names.includes(name)).at(-1);
  }

  /** Refuses any value but these. */
  takeOneOf(name: string, ...values: string[]): Setting | undefined {
    const setting = this.take(name);
    if (!setting || values.includes(setting.value.toLowerCase()))
      return setting && { ...setting, value: setting.value.toLowerCase() };
    throw this.refusal(setting, `is supported only as ${values.join(" or ")}`);
  }

  /** The message never repeats the value, which may be a secret. */
  refusal({ spelling, pair }: Setting, problem: string): ValidationError {
    return new ValidationError(this.field, `${pair ? "its" : "the environment's"} ${spelling} ${problem}`);
  }
}
