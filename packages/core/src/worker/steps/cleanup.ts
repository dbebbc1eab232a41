// What a handler does once it has been told that its job unwinds. JavaScript does not say whether a step is inside a
// `catch` or `finally`, or comes after one that has swallowed the error. So a cleanup is bounded by what no real one does.
import type { StepDetails, StepRecord } from "../../backend/steps.js";
import { deadlineOf } from "../../policy/steps.js";
import type { Journal } from "./journal.js";
import { longestCleanupWait } from "./limits.js";

/** The calls that have led here, without the event loop's own. */
function placeOfCall(): string {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 200;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return String(stack).replace(/\n.*\(node:.*/g, "");
}

export class Cleanup {
  /** The outcome that the handler was given last is that of the unwinding, or of a step that followed it. */
  isUnderWay = false;
  /** The handler has come back to where it was told, so it has swallowed the error in a loop. */
  hasLooped = false;
  readonly #toldAt = new Set<string | undefined>();

  constructor(private readonly journal: Journal) {}

  /** Where in the handler a step is being asked for. Only a job that unwinds pays for finding that out. */
  get site(): string | undefined {
    return this.journal.head?.unwinding && placeOfCall();
  }

  noteTold(site: string | undefined): void {
    if (site) this.#toldAt.add(site);
  }

  /** Whether a new step that is asked for there would go round that loop again. */
  loopsAt(site: string | undefined): boolean {
    const loops = this.isUnderWay && this.#toldAt.has(site);
    this.hasLooped ||= loops;
    return loops;
  }

  includes({ round, stopped }: StepDetails): boolean {
    const { head } = this.journal;
    return head?.unwinding !== undefined && round + Number(stopped ?? 0) > head.round;
  }

  /** Whether this new sleep or wait for an event could keep the undos waiting for too long. */
  async hasNoTimeFor(wait: StepDetails): Promise<boolean> {
    const { journal } = this;
    const isTimed = (details: StepDetails) =>
      this.includes(details) && !details.stopped && (details.kind === "sleep" || details.kind === "event");
    if (!isTimed(wait)) return false;
    const lengthOf = (record: StepRecord) =>
      record.finishedAt === null ? 0 : Math.max(0, Math.min(record.finishedAt, deadlineOf(record)) - record.startedAt);
    const used = journal.path.reduce((sum, record) => sum + (isTimed(record.details) ? lengthOf(record) : 0), 0);
    const { until, duration = Infinity } = wait;
    return used + (until === undefined ? duration : until - (await journal.now())) > longestCleanupWait;
  }
}
