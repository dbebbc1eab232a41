const unsafe = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const shortEscapes: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Spells out whatever a terminal would act on. The escapes are JSON's, so a line of JSON keeps its value. */
export const inert = (text: string) =>
  text.replace(unsafe, (char) => shortEscapes[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const withoutPasswords = (text: string) =>
  text.replace(/(:\/\/[^\s:/]*:)\S*@/g, "$1***@").replace(/(password\d?=)[^\s&'"]+/gi, "$1***");
