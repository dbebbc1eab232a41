import { now } from "./time.js";

/**
 * Records every claim and fenced write of `backend`, with when the call was sent and when its answer came.
 * `tokens` gets each job's latest token, and `reach` is called while the admission lock is held, and between two undos.
 */
export function recorded(backend, { record, tokens, reach }) {
  const wrote = (sent, claims, kindOf, accepted) =>
    record({ type: "wrote", sent, writes: claims.map((c, i) => [c.id, c.token, kindOf(c), Boolean(accepted[i])]) });

  const fenced =
    (verb, kindOf) =>
    async (claims, ...rest) => {
      const sent = now();
      const answers = await backend[verb](claims, ...rest);
      wrote(sent, claims, kindOf, answers);
      return answers;
    };

  function claimed(sent, claims) {
    if (!claims.length) return claims;
    record({ type: "claimed", sent, received: now(), claims: claims.map(({ id, token }) => [id, token]) });
    for (const { id, token } of claims) tokens.set(id, token);
    return claims;
  }

  async function settle(outcomes, request) {
    const sent = now();
    const answer = await backend.settle(outcomes, request);
    wrote(sent, outcomes, (outcome) => outcome.kind, answer.accepted);
    claimed(sent, answer.claims);
    return answer;
  }

  const verbs = {
    getAndLockNextAvailable: async (request) => claimed(now(), await backend.getAndLockNextAvailable(request)),
    settle,
    unlock: fenced("unlock", () => "release"),
    transferLock: fenced("transferLock", () => "start"),
    async setProgress(claim, progress) {
      const sent = now();
      const accepted = await backend.setProgress(claim, progress);
      wrote(sent, [claim], () => "progress", [accepted]);
      return accepted;
    },
    async transact(work, lease) {
      let last;
      const note = (outcome) => {
        last = { outcome, sent: now() };
        return outcome;
      };
      const accepted = await backend.transact((tx) => after(work(tx), note), lease);
      wrote(last.sent, [last.outcome], () => "complete", [accepted]);
      return accepted;
    },
    steps: {
      ...backend.steps,
      async write(writes) {
        const sent = now();
        const stored = await backend.steps.write(writes);
        wrote(sent, writes, () => "step", stored);
        if (stored.some(endsFirstUndo)) reach("gap between undos");
        return stored;
      },
    },
    admit: (routine) =>
      backend.admit((store) =>
        after(routine(store), (result) => {
          reach("admission");
          return result;
        }),
      ),
  };

  return new Proxy(backend, {
    get: (_, name) =>
      verbs[name] ?? (typeof backend[name] === "function" ? backend[name].bind(backend) : backend[name]),
  });
}

const endsFirstUndo = (stored) => {
  const { kind, name, order } = stored?.record.details ?? {};
  return kind === "undo" && name === "send" && order !== undefined;
};

/** Stays synchronous where SQLite is. */
const after = (value, next) => (value?.then ? value.then(next) : next(value));
