import type { Claim, JobSettings } from "@strandwork/core/internal";
import type { Bookmark } from "../dialect/dialect.js";
import { noSettings } from "../jobs/spelling.js";

/** A claim, with the values that most jobs have. A class, because V8 moves long-lived literals to the old generation. */
export class ClaimRow implements Claim, Bookmark {
  attempts = 0;
  crashes = 0;
  careful = false;
  settings: JobSettings = noSettings;
  pipelineId: string | null = null;
  pipelineStep: number | null = null;
  stranded = false;

  constructor(
    readonly id: string,
    readonly token: string,
    readonly name: string,
    readonly queue: string,
    readonly payload: string,
    readonly priority: number,
    readonly orderAt: number,
    readonly salt: number,
  ) {}
}
