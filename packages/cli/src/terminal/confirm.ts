import { createInterface } from "node:readline";
import { Failure } from "../failure.js";
import { inert } from "./text.js";

/** Returns only if the answer is yes. `action` reads like "destroy 3 jobs". */
export async function confirm(action: string): Promise<void> {
  if (!process.stdin.isTTY) throw new Failure(`This would ${action}, and there is no terminal to ask on. Pass --yes.`);
  process.stderr.write(inert(`This will ${action}. Go on? [y/N] `));
  for await (const answer of createInterface({ input: process.stdin })) {
    if (/^y(es)?$/i.test(answer.trim())) return;
    break;
  }
  throw new Failure("Not confirmed. Nothing was changed.");
}
