/** How a step's work, or an undo, fails the first time that it is done. */
export type Fails = "never" | "once" | "for good";

/** One line of a handler. Times are whole hours. */
export type Line =
  | { kind: "step"; fails: Fails; undo: Fails | undefined }
  | { kind: "sleep"; hours: number }
  | { kind: "event"; key: string; hours: number | undefined }
  | { kind: "call"; lines: Line[]; undo: Fails | undefined };

export type Action = "hold" | "unhold" | "runNow" | "cancel" | "force" | "destroy" | "retry" | "fresh";

export interface Run {
  label: string;
  lines: Line[];
  status: "waiting" | "held" | "completed" | "failed" | "cancelled" | "gone";
  /** Those of the lines that are behind it. */
  results: unknown[];
  /** When the line that it is at began to wait. */
  since?: number;
  child?: Run;
  /** It was retried after it called its child. */
  retried?: boolean;
  hurried?: boolean;
  /** Set once an undo has run: how the job is to end, and the lines whose undos are left, latest first. */
  unwound?: { status: "failed" | "cancelled"; left: number[] };
}

export const undoOf = ({ unwound }: Run) => (unwound ? (unwound.left.length ? "unfinished" : "done") : null);

/** The label of the job at the top of a step's chain of calls. */
export const rootOf = (label: string) => label.split("/")[0] as string;

export const eventKept = 3;

/** The rules of durable steps as plainly as they can be put: a job is a list of lines, and a place in it. */
export class Reference {
  now = 0;
  readonly runs: Run[] = [];
  /** How often the work of each step and undo was done. */
  readonly work: Record<string, number> = {};
  /** The undos that succeeded under each root, in order, with what they were given. */
  readonly undone: Record<string, unknown[]> = {};
  readonly #events: { key: string; payload: number; at: number }[] = [];

  enqueue(label: string, lines: Line[]): Run {
    const run: Run = { label, lines, status: "waiting", results: [] };
    this.runs.push(run);
    return run;
  }

  emit(key: string, payload: number): boolean {
    const first = !this.#eventFor(key, this.now);
    if (first) this.#events.push({ key, payload, at: this.now });
    return first;
  }

  /** Says whether the action applied. */
  act(run: Run, action: Action): boolean {
    const { status } = run;
    const ended = status === "failed" || status === "cancelled";
    const live = status === "waiting" || status === "held";
    if (action === "hold" && status === "waiting") run.status = "held";
    else if (action === "unhold" && status === "held") run.status = "waiting";
    else if (action === "runNow" && status === "waiting") run.hurried = true;
    else if (action === "cancel" && live) this.#unwind(run, "cancelled");
    else if (action === "force" && live) this.#end(run, "cancelled");
    else if (action === "destroy" && status !== "gone") this.#end(run, "gone");
    else if (action === "retry" && ended && undoOf(run) !== "done")
      Object.assign(run, { status: "waiting", retried: true });
    else if (action === "fresh" && ended && undoOf(run) !== "unfinished")
      Object.assign(run, { status: "waiting", results: [], since: undefined, child: undefined, unwound: undefined });
    else return false;
    return true;
  }

  /** Runs every job as far as it can go. */
  drain(): void {
    while (this.runs.some((run) => run.status === "waiting" && this.#advance(run)));
    for (const run of this.runs) run.hurried = false;
  }

  #eventFor(key: string, since: number) {
    return this.#events.find((event) => event.key === key && event.at + eventKept > since);
  }

  #end(run: Run, status: Run["status"]) {
    run.status = status;
    if (run.child?.status === "waiting") this.#unwind(run.child, "cancelled");
  }

  #unwind(run: Run, status: "failed" | "cancelled"): true {
    this.#end(run, status);
    if (run.child?.status === "completed") this.#pass(run, run.child.results);
    const owed = run.lines.flatMap((line, i) => (i < run.results.length && "undo" in line && line.undo ? i : []));
    if (owed.length) this.#undo(run, status, owed.reverse());
    return true;
  }

  #undo(run: Run, status: "failed" | "cancelled", owed: number[]): true {
    const left = owed.filter((i) => {
      const label = `${run.label}/${i}`;
      if (!this.#perform(`undo ${label}`, (run.lines[i] as { undo: Fails }).undo)) return true;
      this.undone[rootOf(label)] = [...(this.undone[rootOf(label)] ?? []), [label, run.results[i]]];
      return false;
    });
    Object.assign(run, { status: left.length ? "failed" : status, unwound: { status, left } });
    return true;
  }

  /** Does a piece of work until it succeeds or fails for good, and says which. */
  #perform(label: string, fails: Fails): boolean {
    this.work[label] = (this.work[label] ?? 0) + 1;
    return this.work[label] > 1 || fails === "never" || (fails === "once" && this.#perform(label, fails));
  }

  #pass(run: Run, result: unknown): true {
    run.results.push(result);
    Object.assign(run, { since: undefined, child: undefined, hurried: false });
    return true;
  }

  /** Says whether anything happened. */
  #advance(run: Run): boolean {
    const index = run.results.length;
    const line = run.lines[index];
    const label = `${run.label}/${index}`;
    const next = (result: unknown) => this.#pass(run, result);
    if (run.unwound) return this.#undo(run, run.unwound.status, run.unwound.left);
    if (!line) return Object.assign(run, { status: "completed" }) === run;
    if (line.kind === "step")
      return this.#perform(label, line.fails) ? next(this.work[label]) : this.#unwind(run, "failed");
    if (line.kind === "call") {
      const { child, retried } = run;
      run.retried = false;
      if (!child) run.child = this.enqueue(label, line.lines);
      else if (child.status === "completed") return next(child.results);
      else if (child.status === "waiting") return false;
      else return retried ? this.act(child, "retry") || this.act(child, "fresh") : this.#unwind(run, "failed");
      return true;
    }
    run.since ??= this.now;
    const deadline = run.since + (line.hours ?? Infinity);
    if (line.kind === "sleep") return (run.hurried === true || deadline <= this.now) && next(null);
    const event = this.#eventFor(line.key, run.since);
    if (event && event.at < deadline) return next(event.payload);
    return deadline <= this.now && next(null);
  }
}
