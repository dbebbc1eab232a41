import { clip, relative, shownJson } from "@strandwork/core/internal";

export { clip, inert, number, plural, quote, relative, span, withoutPasswords } from "@strandwork/core/internal";

export const preview = (value: unknown, length = 60) => clip(shownJson(value) ?? "", length);

/** For a command that the reader will paste into a shell. */
export const shellWord = (text: string) => (/^[\w:./@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

export const moment = (date: Date | null, now: number) => date && `${date.toISOString()} (${relative(date, now)})`;
