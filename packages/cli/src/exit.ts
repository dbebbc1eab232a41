import { inspect } from "node:util";
import { CommanderError } from "commander";
import { Failure, messageOf } from "./failure.js";
import { flush, note } from "./terminal/output.js";

/** Ends the process when `main` ends, whatever connections and timers the application's module has left open. */
export async function runToExit(main: () => Promise<unknown>): Promise<never> {
  // Node's own report would print the error's text raw.
  process.on("uncaughtException", (error) => {
    note(...inspect(error).split("\n"));
    if (process.listenerCount("uncaughtException") === 1) process.exit(1);
  });
  try {
    await main();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode;
    else {
      note(`error: ${messageOf(error)}`, ...(error instanceof Failure ? error.details : []));
      process.exitCode = 1;
    }
  }
  await flush();
  process.exit();
}
