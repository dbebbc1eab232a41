import type { Engine, Handle, Send } from "./prisma-engine.js";
import { hasEndedError } from "./query-transaction.js";

const cannotBePrepared = 1295;
const transactionInProgress = 1568;

const lacksSavepoints = new WeakSet<Engine>();

const numberOf = (error: unknown) => (error as { errno?: number }).errno;

/** MySQL refuses this statement in a transaction, and only there. */
async function confirmOpen(send: Send) {
  try {
    await send("set transaction read write");
  } catch (error) {
    if (numberOf(error) === transactionInProgress) return;
    throw error;
  }
  throw hasEndedError("Prisma");
}

/** Each call undoes one nested transaction, until Prisma answers that the outermost has ended. */
async function rollBack(engine: Engine, handle: Handle) {
  try {
    for (;;) await engine.transaction("rollback", {}, handle);
  } catch (error) {
    if ((error as { code?: string }).code !== "P2028") throw error;
  }
}

/**
 * Prisma prepares every statement, and MySQL cannot prepare a savepoint. The queue uses one to learn that the
 * transaction is open, which it can ask in another way, and to undo a call that failed half done. Such a call here
 * rolls the whole transaction back, and Prisma then refuses to go on with it.
 */
export function despiteNoSavepoints(send: Send, engine: Engine, handle: Handle): Send {
  let written = false;
  return async (text, values) => {
    const [, verb] = /^(|release |rollback to )savepoint /.exec(text) ?? [];
    if (verb === undefined) {
      // A statement that fails undoes itself.
      const result = await send(text, values);
      written ||= !/^\s*(select|set)\b/.test(text);
      return result;
    }
    if (!lacksSavepoints.has(engine)) {
      try {
        return await send(text);
      } catch (error) {
        if (numberOf(error) !== cannotBePrepared) throw error;
        lacksSavepoints.add(engine);
      }
    }
    if (verb === "") await confirmOpen(send);
    else if (verb === "rollback to " && written) await rollBack(engine, handle);
    written = false;
    return { rows: [] };
  };
}
