/** Not compared with `Object.prototype`, because test runners make plain objects in other realms. */
export const isPlain = (value: object) => !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype);
