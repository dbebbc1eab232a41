import type { JobSummary } from "../job/context.js";
import { describeFailure } from "../job/failure.js";
import { inert, withoutPasswords } from "../support/terminal.js";
import { clip, plural, quote } from "../support/words.js";
import type { Logger } from "./logger.js";

const flood = { lines: 20, per: 10_000 };

let muted = false;

/** For a program that prints its workers' events itself. */
export function muteConsoleLog(): void {
  muted = true;
}

function print(line: string) {
  if (!muted) console.error(`strandwork: ${inert(withoutPasswords(line))}`);
}

/** What a schema or a parser says of a payload may quote it, and so is left to the job's stored errors. */
function errorText(thrown: unknown): string {
  const { name, message, code } = describeFailure(thrown);
  const refusal = /^(Invalid payload[^:]*|Inbox row \d+ was refused)/.exec(message)?.[0];
  // Such as the reason for "fetch failed". The queue's own codes say no more than their messages.
  const reason = code && /^[A-Z\d_]+$/.test(code) && !message.includes(code) ? ` (${code})` : "";
  const text = refusal ? `${refusal} (the job's stored errors say why)` : message + reason;
  return clip(withoutPasswords(`${name}: ${text}`), 500);
}

function lineOf(details: object, message: string): string {
  const { job, err, ...rest } = details as { job?: JobSummary; err?: unknown };
  const facts = [
    ...(job ? [`job ${job.id}`, quote(job.name), `attempt ${job.attempt}`] : []),
    ...Object.entries(rest).map(([name, value]) => `${name} ${JSON.stringify(value)}`),
  ];
  return `${message}${facts.length ? ` (${facts.join(", ")})` : ""}${"err" in details ? `: ${errorText(err)}` : ""}`;
}

/** Prints the first lines of each period, and counts the rest. */
class Allowance {
  #asked = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly noun: string) {}

  log(details: object, message: string) {
    this.#timer ??= setTimeout(() => this.endPeriod(), flood.per).unref();
    if (++this.#asked <= flood.lines) print(lineOf(details, message));
  }

  endPeriod() {
    if (this.#asked > flood.lines) print(`Left out ${plural(this.#asked - flood.lines, `more ${this.noun}`)}`);
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#asked = 0;
  }
}

/** The log of a client that was given none. Each kind of line has its own allowance, so that no flood hides another kind. */
export class ConsoleLog implements Logger {
  readonly #allowances = {
    failures: new Allowance("failed job"),
    retries: new Allowance("job warning"),
    errors: new Allowance("error"),
    warnings: new Allowance("warning"),
  };

  debug() {}
  info() {}

  warn(details: { job?: unknown }, message: string) {
    this.#allowances[details.job ? "retries" : "warnings"].log(details, message);
  }

  error(details: { job?: unknown }, message: string) {
    this.#allowances[details.job ? "failures" : "errors"].log(details, message);
  }

  /** Prints the counts now, as the process may be about to exit. */
  flush() {
    for (const allowance of Object.values(this.#allowances)) allowance.endPeriod();
  }
}
