// A result may hold what JSON has no word for. It is stored as {"$date": [kind, ...parts]}, since that is the one key
// which users' own data cannot have.

export const tagged = (kind: string, ...parts: string[]) => `{"$date":[${[`"${kind}"`, ...parts].join(",")}]}`;

/** Stands for an element that is `undefined`, since `JSON.parse` makes a hole of what is revived as that. */
const undefinedElement = Symbol();

export function withUndefinedElements(array: unknown[]): unknown[] {
  for (let i = array.indexOf(undefinedElement); i >= 0; i = array.indexOf(undefinedElement, i)) array[i] = undefined;
  return array;
}

function withMembers(target: object, listed: object, hidden: object, lost: string[]): object {
  for (const members of [listed, hidden]) {
    for (const [key, value] of Object.entries(members))
      Object.defineProperty(target, key, { value, enumerable: members === listed, writable: true, configurable: true });
  }
  for (const key of lost) {
    Object.defineProperty(target, key, {
      configurable: true,
      get() {
        throw new TypeError(
          `${JSON.stringify(key)} could not be stored with this result. Return the part that you need`,
        );
      },
    });
  }
  return target;
}

export function fromTag([kind, ...parts]: unknown[]): unknown {
  switch (kind) {
    case "bigint":
      return BigInt(parts[0] as string);
    case "number":
      return Number(parts[0]);
    case "invalid date":
      return new Date(Number.NaN);
    case "undefined":
      return undefinedElement;
    case "hole":
      return undefined;
    case "members":
      return withMembers(...(parts as Parameters<typeof withMembers>));
    default:
      throw new TypeError(`"$date" must be a date, and not ${JSON.stringify([kind])}`);
  }
}
