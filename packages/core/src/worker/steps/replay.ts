import type { StepRecord } from "../../backend/steps.js";

/** Format 2 did not store `after`. Its steps need be asked for only by the time that their own outcome is due. */
const afterOf = ({ details: { after, order = Infinity } }: StepRecord) => after ?? order - 1;

/** How far a handler has come along the path that earlier runs have stored. */
export class Replay {
  /** In the order in which the handler must ask for them. */
  readonly #unasked: Set<StepRecord>;
  readonly #ungiven: Set<StepRecord>;

  constructor(records: StepRecord[]) {
    this.#unasked = new Set(records.toSorted((a, b) => afterOf(a) - afterOf(b) || a.slot - b.slot));
    this.#ungiven = new Set(records.filter(({ details }) => details.order !== undefined));
  }

  /** The next stored step that the handler has not asked for. */
  get missing(): StepRecord | undefined {
    return this.#unasked.values().next().value;
  }

  get allMissing(): StepRecord[] {
    return [...this.#unasked];
  }

  /** New steps may begin. */
  get isOver(): boolean {
    return !this.#unasked.size && !this.#ungiven.size;
  }

  noteAsked(record: StepRecord): void {
    this.#unasked.delete(record);
  }

  noteGiven(record: StepRecord): void {
    this.#ungiven.delete(record);
  }

  /**
   * An outcome is kept back until the handler has asked for every step that it began without that outcome. So a race
   * has its old winner, however long the winning branch now takes between its steps.
   */
  allows(order: number): boolean {
    const { missing } = this;
    return !missing || afterOf(missing) >= order;
  }
}
