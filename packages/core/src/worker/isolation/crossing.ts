// Copies of values, as JSON. Structured cloning would turn a URL or an instance into a plain object without a word,
// and has no bound on what it copies.
import { ValidationError } from "../../errors.js";
import { isPlain } from "../../support/is-plain.js";
import { decode, encodeResult } from "../../support/json.js";
import { pathText } from "../../support/path-text.js";

/** A JSON primitive, or the name of a type and then what the value is made of. */
export type Copy = string | number | boolean | null | Copy[];

const maxDepth = 200;

/** Roughly what a value costs the heap that receives it, beside its text. */
const weights = { value: 16, object: 64 };

const binary = {
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
  DataView,
};

const bytesOf = (base64: unknown) => Uint8Array.from(Buffer.from(base64 as string, "base64")).buffer;

/** The types that are made of text. */
const leaves: Record<string, (text: string, more: string) => unknown> = {
  undefined: () => undefined,
  number: Number,
  bigint: BigInt,
  Date: (time) => new Date(Number(time)),
  RegExp: (source, flags) => new RegExp(source, flags),
  URL: (href) => new URL(href),
  URLSearchParams: (query) => new URLSearchParams(query),
  Headers: (entries) => new Headers(JSON.parse(entries)),
  Buffer: (base64) => Buffer.from(base64, "base64"),
  ArrayBuffer: bytesOf,
  stored: decode,
};

/** By name, because test runners make objects in other realms. A subclass has the tag of its base, and a name of its own. */
function typeOf(value: object): string | undefined {
  const prototype = Object.getPrototypeOf(value);
  if (isPlain(value)) return prototype ? "Object" : "bare";
  if (Buffer.isBuffer(value)) return "Buffer";
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  return tag !== "Object" && tag === prototype.constructor?.name.replace(/^_/, "") ? tag : undefined;
}

const largestStored = 8 * 2 ** 20;

/** An array with holes or members, or an object with hidden ones, goes as it would be stored, which keeps those. */
function asStored(type: string, value: object): string | undefined {
  if (type !== "Array" && type !== "Object" && type !== "bare") return undefined;
  const names = Object.getOwnPropertyNames(value);
  const isOrdinary = Array.isArray(value)
    ? names.length === value.length + 1 && names.at(-1) === "length"
    : names.length === Object.keys(value).length;
  try {
    return isOrdinary ? undefined : encodeResult(value, largestStored);
  } catch {
    return undefined;
  }
}

class Copier {
  readonly #seen = new Map<object, number>();
  readonly #path: PropertyKey[] = [];
  #bytes = 0;

  constructor(
    private readonly field: string,
    private readonly maxBytes: number,
  ) {}

  copy(value: unknown): Copy {
    this.#spend(weights.value);
    if (typeof value === "string") return this.#text(value);
    if (value === null || typeof value === "boolean") return value;
    if (value === undefined) return ["undefined"];
    if (typeof value === "bigint") return ["bigint", this.#text(String(value))];
    if (Object.is(value, -0)) return ["number", "-0"];
    if (typeof value === "number") return Number.isFinite(value) ? value : ["number", String(value)];
    if (typeof value !== "object") return this.#refuse(typeof value);
    const index = this.#seen.get(value);
    if (index !== undefined) return ["seen", index];
    this.#seen.set(value, this.#seen.size);
    this.#spend(weights.object);
    const type = typeOf(value) ?? "";
    const stored = asStored(type, value);
    return stored ? ["stored", this.#text(stored)] : [type, ...this.#partsOf(type, value)];
  }

  #partsOf(type: string, value: object): Copy[] {
    if (type === "Buffer" || Object.hasOwn(binary, type)) {
      const { buffer, byteOffset, byteLength } = value as DataView;
      return [this.#binary(Buffer.from(buffer, byteOffset, byteLength))];
    }
    switch (type) {
      case "Object":
      case "bare":
        if (Object.getOwnPropertySymbols(value).length) this.#refuse("key that is a symbol");
        return Object.entries(value).flatMap(([key, member]) => [this.#text(key), this.#member(member, key)]);
      case "Array":
      case "Set":
      case "Map":
        return Array.from(value as Iterable<unknown>, (member, i) => this.#member(member, i));
      case "Date":
        return [String(Number(value))];
      case "RegExp":
        return [this.#text((value as RegExp).source), (value as RegExp).flags];
      case "URL":
      case "URLSearchParams":
        return [this.#text(String(value))];
      case "Headers":
        return [this.#text(JSON.stringify([...(value as Headers)]))];
      case "ArrayBuffer":
        return [this.#binary(Buffer.from(value as ArrayBuffer))];
      default:
        return this.#refuse(value.constructor?.name || "class instance");
    }
  }

  #member(value: unknown, key: PropertyKey): Copy {
    if (this.#path.push(key) > maxDepth)
      throw new ValidationError(this.field, `is nested deeper than ${maxDepth} levels`);
    const copy = this.copy(value);
    this.#path.pop();
    return copy;
  }

  #text(text: string): string {
    // Its length first, since reading a vast text that was joined from parts would allocate the whole of it.
    this.#spend(text.length);
    if (this.maxBytes < Infinity) this.#spend(JSON.stringify(text).length - text.length);
    return text;
  }

  #binary(bytes: Buffer): string {
    this.#spend(bytes.length);
    return bytes.toString("base64");
  }

  #spend(bytes: number) {
    this.#bytes += bytes;
    if (this.#bytes > this.maxBytes) throw new ValidationError(this.field, `is larger than ${this.maxBytes} bytes`);
  }

  #refuse(type: string): never {
    throw new ValidationError(
      this.field + pathText(this.#path),
      `a ${type} cannot be copied to or from an isolated handler`,
    );
  }
}

/** Refuses whatever `restore` would not give back the same. */
export const copyOf = (value: unknown, field: string, maxBytes = Infinity): Copy =>
  new Copier(field, maxBytes).copy(value);

export function restore(copy: Copy, seen: unknown[] = []): unknown {
  if (!Array.isArray(copy)) return copy;
  const [type, ...parts] = copy as [string, ...Copy[]];
  if (type === "seen") return seen[parts[0] as number];
  const noted = <T>(value: T): T => {
    if (typeof value === "object") seen.push(value);
    return value;
  };
  const leaf = leaves[type];
  if (leaf) return noted(leaf(parts[0] as string, parts[1] as string));
  if (type in binary) return noted(new binary[type as "Int8Array"](bytesOf(parts[0])));
  // Each is noted before its members are restored, since one of them may refer to it.
  if (type === "Array") {
    const array = noted<unknown[]>([]);
    for (const part of parts) array.push(restore(part, seen));
    return array;
  }
  if (type === "Set") return parts.reduce((set, part) => set.add(restore(part, seen)), noted(new Set()));
  if (type === "Map") {
    return parts.reduce((map, part) => map.set(...(restore(part, seen) as [unknown, unknown])), noted(new Map()));
  }
  const object: object = noted(type === "bare" ? Object.create(null) : {});
  for (let i = 0; i < parts.length; i += 2) define(object, parts[i] as string, restore(parts[i + 1] as Copy, seen));
  return object;
}

/** Not an assignment, which a key such as `__proto__` would turn into something else. */
export function define(object: object, key: string, value: unknown, enumerable = true): void {
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });
}
