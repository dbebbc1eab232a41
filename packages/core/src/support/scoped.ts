/** One string for the two, which no other pair gives. The SQL that claims and upgrades singletons spells it too. */
export const scoped = (scope: string, key: string) => `${scope.replaceAll("/", "//")}/:${key}`;
