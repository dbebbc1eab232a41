import type { StepRecord } from "../../backend/steps.js";
import { StepError, UnwindingError } from "../../errors.js";
import { readFailure } from "../../job/failure.js";
import { Heap } from "../../support/heap.js";
import { decode } from "../../support/json.js";
import type { Asker } from "./step-promise.js";
import { isWaiting } from "./waits.js";

function give({ resolve, reject }: Asker, { details, value }: StepRecord) {
  if (details.error && details.stopped) reject(new UnwindingError(details.name, details.error));
  else if (details.error) reject(new StepError(details.name, readFailure(details.error)));
  else if (details.kind !== "event") resolve(decode(value));
  else resolve(details.timedOut ? null : { payload: decode(value) });
}

const orderOf = ({ details }: StepRecord) => details.order as number;

/** The outcomes that a handler has asked for and not been given. */
export class Outcomes {
  /** How many there are, with those of steps that are held or at work. */
  outstanding = 0;
  /** The `order` of the last that was given. */
  given = 0;
  /** Who awaits each open wait, by name. */
  readonly waiting = new Map<string, Asker>();
  readonly #ended = new Heap<{ record: StepRecord; asker: Asker }>((a, b) => orderOf(a.record) - orderOf(b.record));
  #tick: { contested: boolean } | undefined;

  /** The earliest that is known. */
  get next(): StepRecord | undefined {
    return this.#ended.first?.record;
  }

  /** Whether any was outstanding before this tick. What the handler asks for now may then depend on which came first. */
  get areContested(): boolean {
    if (!this.#tick) {
      this.#tick = { contested: this.outstanding > 0 };
      process.nextTick(() => (this.#tick = undefined));
    }
    return this.#tick.contested;
  }

  expect(record: StepRecord, asker: Asker): void {
    if (isWaiting(record)) this.waiting.set(record.details.name, asker);
    else this.#ended.push({ record, asker });
  }

  /** Takes the record of a wait that has ended. */
  answer(record: StepRecord): void {
    const asker = this.waiting.get(record.details.name);
    this.waiting.delete(record.details.name);
    if (asker) this.expect(record, asker);
  }

  giveNext(): StepRecord {
    const { record, asker } = this.#ended.pop() as { record: StepRecord; asker: Asker };
    this.given = orderOf(record);
    this.outstanding--;
    give(asker, record);
    return record;
  }
}
