import type { AnyJob, Client } from "@strandwork/core";
import type { Redact } from "./redaction.js";

/** What pages and actions work on. */
export interface Source {
  client: Client;
  redact: Redact;
  /** The definitions that check an edited payload. */
  jobs: readonly AnyJob[];
}
