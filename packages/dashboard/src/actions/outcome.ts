import type { Client } from "@strandwork/core";
import type { Query } from "../query.js";
import type { Source } from "../source.js";

/** What came of an action. A script gets only `text`, and the page gets all of it. */
export interface Outcome {
  text: string;
  /** It did all that was asked. */
  applied: boolean;
}

export type Action = (client: Client, query: Query, request: Source & { body(): Promise<string> }) => Promise<Outcome>;

export const done = (text: string): Outcome => ({ text, applied: true });
export const notDone = (text: string): Outcome => ({ text, applied: false });
