import { randomInt } from "node:crypto";

/** Random rather than counted, so that a store restored to an earlier moment cannot issue a token twice. */
export const newToken = () => String(randomInt(1, 2 ** 48));

export const newSalt = () => randomInt(2 ** 48 - 1);
