/**
 * Stands for a result that stayed in its thread. A job that has no use for its result completes, as an ordinary one
 * would, and whatever reads this gets the reason.
 */
export function missingResult(refusal: Error): object {
  const refuse = (): never => {
    throw refusal;
  };
  return new Proxy(
    { missing: refusal.message },
    { get: (_, key) => (key === "then" || typeof key === "symbol" ? undefined : refuse()), ownKeys: refuse },
  );
}
