import { clip, relative } from "@strandwork/core/internal";

export { clip, number, plural, quote, relative, span } from "@strandwork/core/internal";

const unsafe = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const shortEscapes: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Spells out whatever a terminal would act on. The escapes are JSON's, so a line of JSON keeps its value. */
export const inert = (text: string) =>
  text.replace(unsafe, (char) => shortEscapes[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const withoutPasswords = (text: string) =>
  text.replace(/(:\/\/[^\s:/]*:)\S*@/g, "$1***@").replace(/(password\d?=)[^\s&'"]+/gi, "$1***");

export const preview = (value: unknown, length = 60) => clip(JSON.stringify(value) ?? "", length);

/** For a command that the reader will paste into a shell. */
export const shellWord = (text: string) => (/^[\w:./@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

export const moment = (date: Date | null, now: number) => date && `${date.toISOString()} (${relative(date, now)})`;
