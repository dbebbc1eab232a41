import type { Case } from "../case.js";
import { Runner } from "../runner.js";
import type { Source } from "../subjects.js";
import { messageOf, type Report, type Result, reportOf } from "./report.js";

type Verdict = Pick<Result, "status" | "needs" | "unchecked" | "error">;

async function verdictOf(runner: Runner, testCase: Case, interrupt: AbortSignal): Promise<Verdict> {
  const needs = runner.unmetNeeds(testCase);
  if (needs.length) return { status: "unsupported", needs };
  // An error that nothing catches fails the case that is running. Ending the process would leave the tables behind.
  const stray = new AbortController();
  const onStray = (error: unknown) => stray.abort(error);
  process.on("uncaughtException", onStray);
  try {
    const unchecked = await runner.run(testCase, { signal: AbortSignal.any([interrupt, stray.signal]) });
    stray.signal.throwIfAborted();
    return { status: "passed", ...(unchecked.length > 0 && { unchecked }) };
  } catch (error) {
    return { status: "failed", error: messageOf(error) };
  } finally {
    process.off("uncaughtException", onStray);
  }
}

/** Removes what it made, however it ends. */
export async function runCases(
  source: Source,
  cases: (Case & { area: string })[],
  interrupt: AbortSignal,
  onResult: (done: number) => void,
): Promise<Report> {
  const runner = await Runner.open(source);
  const results: Result[] = [];
  try {
    for (const testCase of cases) {
      const { area, promise, name } = testCase;
      const began = performance.now();
      const verdict = await verdictOf(runner, testCase, interrupt);
      if (interrupt.aborted) return reportOf(runner, results, `${area}: ${name}`);
      onResult(results.push({ area, promise, name, ...verdict, duration: Math.round(performance.now() - began) }));
    }
  } finally {
    await runner.close();
  }
  return reportOf(runner, results);
}
