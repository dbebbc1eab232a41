import type { StepKind, StepRecord } from "../../backend/steps.js";
import type { Draft } from "./journal.js";
import type { Asker } from "./step-promise.js";

/** A step as a handler asks for it. */
export interface Request {
  name: string;
  kind: StepKind;
  /** Its former names. */
  was?: string[];
  /** It is no part of a cleanup, so it never begins once the job unwinds. */
  forward?: boolean;
  /** A try of it that left no outcome is finished even then, so that it can be undone. */
  finishes?: boolean;
  /** Called with the name under which it is stored, unless it is refused. */
  onAsked?(name: string): void;
  /** Stores it, up to its outcome or the start of its wait. It throws what ends the run. */
  perform(draft: Draft, recordsStart: boolean): Promise<StepRecord>;
}

/** A request that has no outcome in the journal, and has not begun to wait. */
export interface Asked {
  request: Request;
  /** The name under which it is stored. */
  name: string;
  asker: Asker;
  after: number;
  /** The handler asked for it in answer to a cancel or the like. */
  cleansUp: boolean;
  /** As in `Cleanup`. */
  site: string | undefined;
  /** The handler might not have asked for it if another step had ended sooner. */
  contested: boolean;
}
