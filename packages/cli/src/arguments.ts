import { type Command, InvalidArgumentError } from "commander";
import { z } from "zod";
import { Failure } from "./failure.js";

export const integerFrom =
  (least: number, most = 2 ** 31 - 1) =>
  (text: string) => {
    const value = /^-?\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };

export const count = integerFrom(1);
export const priority = integerFrom(-(2 ** 31));

/** A bare number is refused: whoever types `--grace 30` does not mean milliseconds. */
const quantity = (units: Record<string, number>, example: string) => (text: string) => {
  if (text === "0") return 0;
  const part = /(\d+(?:\.\d+)?) ?([a-z]+) ?/g;
  const sizes = new Map(Object.entries(units));
  const amounts = [...text.matchAll(part)].map(([, n, unit = ""]) => Number(n) * (sizes.get(unit) ?? Number.NaN));
  const total = amounts.reduce((sum, amount) => sum + amount, 0);
  if (amounts.length && !text.replace(part, "") && Number.isFinite(total)) return Math.round(total);
  throw new InvalidArgumentError(`Expected a number with a unit, such as ${example}.`);
};

export const duration = quantity({ ms: 1, s: 1e3, m: 6e4, h: 36e5, d: 864e5, w: 6048e5 }, "500ms, 30s, 5m, 2h or 7d");

const bytes = quantity({ mb: 2 ** 20, mib: 2 ** 20, gb: 2 ** 30, gib: 2 ** 30 }, "512MB or 2GB");
export const size = (text: string) => bytes(text.toLowerCase());

/** Without a zone, the same command would mean different moments on different hosts. */
export function instant(text: string): Date {
  if (z.iso.datetime({ offset: true }).safeParse(text).success) return new Date(text);
  throw new InvalidArgumentError("Expected a time with its zone, such as 2030-01-31T09:00:00Z.");
}

/** Commander would keep only the last, and so act on other jobs than the ones that were meant. */
export function once(text: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError("It can be given only once.");
  return text;
}

export const repeated = (text: string, earlier: string[] = []) => [...earlier, text];

export interface AddressOptions {
  host?: string;
  port?: number;
}

export const withAddress = (command: Command, purpose: string) =>
  command
    .option("--port <port>", `${purpose}; 0 takes any free port`, integerFrom(0, 65_535))
    .option("--host <host>", "the address to listen on (default: 127.0.0.1)");

export function addressOf({ host, port }: AddressOptions): Required<AddressOptions> | undefined {
  // An empty host, as from a variable that is not set, would mean every address.
  if (port !== undefined) return { host: host || "127.0.0.1", port };
  if (host !== undefined) throw new Failure("--host needs --port");
}

export const withPaging = (command: Command) =>
  command
    .option("--limit <n>", 'how many to show, or "all"', (text) => (text === "all" ? Infinity : count(text)), 50)
    .option("--after <id>", "start beyond this id");
