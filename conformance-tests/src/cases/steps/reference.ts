/** One line of a handler. Times are whole hours. A step that `fails` does so the first time that its work is done. */
export type Line =
  | { kind: "step"; fails: "never" | "once" | "for good" }
  | { kind: "sleep"; hours: number }
  | { kind: "event"; key: string; hours: number | undefined }
  | { kind: "call"; lines: Line[] };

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
}

export const eventKept = 3;

/** The rules of durable steps as plainly as they can be put: a job is a list of lines, and a place in it. */
export class Reference {
  now = 0;
  readonly runs: Run[] = [];
  /** How often the work of each step was done. */
  readonly work: Record<string, number> = {};
  readonly #events = new Map<string, { payload: number; at: number }>();

  enqueue(label: string, lines: Line[]): Run {
    const run: Run = { label, lines, status: "waiting", results: [] };
    this.runs.push(run);
    return run;
  }

  emit(key: string, payload: number): boolean {
    const first = (this.#events.get(key)?.at ?? -Infinity) + eventKept <= this.now;
    if (first) this.#events.set(key, { payload, at: this.now });
    return first;
  }

  /** Says whether the action applied. */
  act(run: Run, action: "hold" | "unhold" | "runNow" | "cancel" | "destroy" | "retry" | "fresh"): boolean {
    const { status } = run;
    const ended = status === "failed" || status === "cancelled";
    if (action === "hold" && status === "waiting") run.status = "held";
    else if (action === "unhold" && status === "held") run.status = "waiting";
    else if (action === "runNow" && status === "waiting") run.hurried = true;
    else if (action === "cancel" && (status === "waiting" || status === "held")) this.#end(run, "cancelled");
    else if (action === "destroy" && status !== "gone") this.#end(run, "gone");
    else if (action === "retry" && ended) Object.assign(run, { status: "waiting", retried: true });
    else if (action === "fresh" && ended)
      Object.assign(run, { status: "waiting", results: [], since: undefined, child: undefined });
    else return false;
    return true;
  }

  /** Runs every job as far as it can go. */
  drain(): void {
    while (this.runs.some((run) => run.status === "waiting" && this.#advance(run)));
    for (const run of this.runs) run.hurried = false;
  }

  #end(run: Run, status: "cancelled" | "gone") {
    run.status = status;
    if (run.child?.status === "waiting") this.#end(run.child, "cancelled");
  }

  /** Says whether anything happened. */
  #advance(run: Run): boolean {
    const index = run.results.length;
    const line = run.lines[index];
    const label = `${run.label}/${index}`;
    const stop = (status: Run["status"]) => Object.assign(run, { status }) === run;
    const next = (result: unknown) => {
      run.results.push(result);
      return Object.assign(run, { since: undefined, child: undefined, hurried: false }) === run;
    };
    if (!line) return stop("completed");
    if (line.kind === "step") {
      this.work[label] = (this.work[label] ?? 0) + 1;
      if (this.work[label] > 1 || line.fails === "never") return next(this.work[label]);
      return line.fails === "once" || stop("failed");
    }
    if (line.kind === "call") {
      const { child, retried } = run;
      run.retried = false;
      if (!child) run.child = this.enqueue(label, line.lines);
      else if (child.status === "completed") return next(child.results);
      else if (child.status === "waiting") return false;
      else return retried ? this.act(child, "retry") : stop("failed");
      return true;
    }
    run.since ??= this.now;
    const deadline = run.since + (line.hours ?? Infinity);
    if (line.kind === "sleep") return (run.hurried === true || deadline <= this.now) && next(null);
    const event = this.#events.get(line.key);
    if (event && event.at + eventKept > run.since && event.at < deadline) return next(event.payload);
    return deadline <= this.now && next(null);
  }
}
