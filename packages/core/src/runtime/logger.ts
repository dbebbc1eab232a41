import { defuse } from "../support/callbacks.js";

type Log = (details: object, message: string) => void;

/** The part of pino's interface that Strandwork uses. */
export interface Logger {
  debug: Log;
  info: Log;
  warn: Log;
  error: Log;
}

const quiet = () => {};

/** Failures of jobs are stored with the jobs. Failures of the queue itself have nowhere else to go. */
export const defaultLogger: Logger = {
  debug: quiet,
  info: quiet,
  warn: quiet,
  error(details, message) {
    const { err } = details as { err?: unknown };
    console.error(`strandwork: ${message}: ${JSON.stringify(err instanceof Error ? err.message : String(err))}`);
  },
};

/** The log is where failures are reported, so its own have nowhere to go, and must not disturb the code that logs. */
export function guardedLogger(logger: Logger): Logger {
  const guarded =
    (level: keyof Logger): Log =>
    (details, message) => {
      try {
        defuse(logger[level](details, message));
      } catch {}
    };
  return { debug: guarded("debug"), info: guarded("info"), warn: guarded("warn"), error: guarded("error") };
}
