// What the encoders of payloads and of results share.
import { ValidationError } from "../errors.js";
import { pathText } from "./path-text.js";

const maxDepth = 100;

/** A Date is stored as {"$date": iso}. A user's own key of that shape gets one more dollar sign. */
export const dateKey = /^\$+date$/;

export interface Walk {
  field: string;
  path: PropertyKey[];
  ancestors: object[];
  /** Bounds the walk: objects shared many times over can be small in memory and vast as text. */
  bytesLeft: number;
  maxBytes: number;
}

export function refuse(walk: Walk, problem: string): never {
  throw new ValidationError(walk.field + pathText(walk.path), problem);
}

export function refuseInstance(walk: Walk, value: object): never {
  refuse(walk, `a ${value.constructor?.name || "class instance"} would not come back the same from JSON`);
}

function refuseSize({ field, maxBytes }: Walk): never {
  throw new ValidationError(field, `is larger than the limit of ${maxBytes} bytes`);
}

export function spend(walk: Walk, bytes: number): void {
  walk.bytesLeft -= bytes;
  if (walk.bytesLeft < 0) refuseSize(walk);
}

/** The caller pops `ancestors` when it has walked the value. */
export function enter(walk: Walk, value: object): void {
  if (walk.ancestors.includes(value)) refuse(walk, "refers to itself in a cycle");
  if (walk.ancestors.push(value) > maxDepth) {
    throw new ValidationError(walk.field, `is nested deeper than the limit of ${maxDepth} levels`);
  }
}

export function withinLimit(walk: Walk, text: string): string {
  if (text.length > walk.maxBytes / 3 && Buffer.byteLength(text) > walk.maxBytes) refuseSize(walk);
  return text;
}
