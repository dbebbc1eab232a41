import { type Case, type Need, promises } from "../case.js";
import type { Runner } from "../runner.js";

export interface Result extends Pick<Case, "promise" | "name"> {
  area: string;
  status: "passed" | "failed" | "unsupported";
  /** Milliseconds. */
  duration: number;
  needs?: Need[];
  /** What a case that passed could not check. */
  unchecked?: string[];
  error?: string;
}

export interface Report {
  backend: string;
  /** The name and version of the store that it ran on. */
  server?: string;
  status: "passed" | "failed" | "interrupted";
  /** The case that was running. */
  interruptedIn?: string;
  counts: Record<Result["status"], number>;
  cases: Result[];
}

function countsOf(cases: Result[]): Report["counts"] {
  const counts = { passed: 0, failed: 0, unsupported: 0 };
  for (const { status } of cases) counts[status]++;
  return counts;
}

export function reportOf(
  { backendName, server }: Pick<Runner, "backendName" | "server">,
  cases: Result[],
  interruptedIn?: string,
): Report {
  const counts = countsOf(cases);
  const status = interruptedIn ? "interrupted" : counts.failed ? "failed" : "passed";
  return { backend: backendName, server, status, interruptedIn, counts, cases };
}

/** What a backend throws may hold stored text, which must not drive the terminal. */
export const printable = (text: string) => text.replace(/[^\P{Cc}\n]/gu, "\uFFFD");

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join("; ");
  return (error instanceof Error ? error.message : String(error)).trim().slice(0, 4000);
}

const tally = (counts: Report["counts"]) =>
  Object.entries(counts)
    .filter(([status, count]) => count || status === "passed")
    .map(([status, count]) => `${count} ${status}`)
    .join(", ");

function linesOf({ status, area, name, needs, unchecked = [], error }: Result): string[] {
  if (status === "passed") return unchecked.map((what) => `      passed, but did not check ${what}: ${name}`);
  if (status === "unsupported") return [`      unsupported (needs ${needs?.join(", ")}): ${name}`];
  return [
    `      FAILED ${area}: ${name}`,
    ...String(error)
      .split("\n")
      .map((line) => `          ${line}`),
  ];
}

/** What one of Strandwork's `ownAdapter`s leaves out is the same on every server, and so is not held against this one. */
export function textOf(report: Report, ownAdapter: boolean): string {
  const applicable = report.cases.filter(({ status }) => !ownAdapter || status !== "unsupported");
  const lines = Object.entries(promises).flatMap(([promise, title]) => {
    const cases = applicable.filter((result) => result.promise === promise);
    if (!cases.length) return [];
    const counts = countsOf(cases);
    const mark = counts.failed ? "FAIL" : counts.passed ? "ok" : "-";
    return [`${mark.padEnd(6)}${title}: ${tally(counts)}`, ...cases.flatMap(linesOf)];
  });
  const others = report.cases.length - applicable.length;
  if (others) lines.push(`-     ${others} left out, being only for other adapters or drivers. --json lists them.`);
  if (report.interruptedIn) lines.push(`      not finished: ${report.interruptedIn}`);
  const verdict = report.status === "interrupted" ? "was interrupted in" : report.status;
  const subject = report.server ? `On ${report.server}, the backend` : `The ${report.backend} backend`;
  return printable([...lines, "", `${subject} ${verdict} the suite: ${tally(countsOf(applicable))}.`].join("\n"));
}
