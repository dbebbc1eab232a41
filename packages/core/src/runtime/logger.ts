import { defuse } from "../support/callbacks.js";

type Log = (details: object, message: string) => void;

/** The part of pino's interface that Strandwork uses. */
export interface Logger {
  debug: Log;
  info: Log;
  warn: Log;
  error: Log;
}

export interface RuntimeLogger extends Logger {
  /** Whether `debug` and `info` go anywhere. If not, the lines for each job need not be built. */
  verbose: boolean;
}

/** The log is where failures are reported, so its own have nowhere to go, and must not disturb the code that logs. */
export function guardedLogger(logger: Logger, verbose: boolean): RuntimeLogger {
  const guarded =
    (level: keyof Logger): Log =>
    (details, message) => {
      try {
        defuse(logger[level](details, message));
      } catch {}
    };
  return { verbose, debug: guarded("debug"), info: guarded("info"), warn: guarded("warn"), error: guarded("error") };
}
