import type { Claim, JobSettings } from "@strandwork/core/backend";
import type { Bookmark } from "../dialect/dialect.js";
import { noSettings } from "./job-rows.js";

/** A claim, with the values that most jobs have. A class, because V8 moves long-lived literals to the old generation. */
export class ClaimRow implements Claim, Bookmark {
  attempts = 0;
  crashes = 0;
  careful = false;
  settings: JobSettings = noSettings;
  pipelineId: string | null = null;
  step: number | null = null;
  stranded = false;

  constructor(
    readonly id: string,
    readonly token: string,
    readonly name: string,
    readonly queue: string,
    readonly payload: string,
    readonly priority: number,
    readonly runAt: number,
    readonly salt: number,
  ) {}
}
