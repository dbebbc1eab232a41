import { AsyncLocalStorage } from "node:async_hooks";
import type { Rewritten } from "../../driver.js";
import { Semaphore } from "../semaphore.js";
import { type Control, cannotCommit, seemsToEnd, splitControls } from "./control.js";
import { endedInside, leftOpen, overlapped, usedLate } from "./endings.js";

/** A text that does nothing, even after a statement has failed. */
export const emptyText = "/* nothing */";

/** What a database's savepoints can do beyond the usual. */
export interface NestingRules {
  /** Whether an open transaction can be given an isolation level, and a savepoint made read-only. */
  readonly setsModes?: true;
  /** Whether a deadlock leaves the transaction open, to be rolled back to a savepoint. */
  readonly outlivesDeadlocks?: true;
}

/** The callback of a nested transaction. */
interface Scope {
  readonly owner: NestedTransactions;
  readonly parent: Scope | undefined;
  readonly children: Semaphore;
  rollsBack: boolean;
  done: boolean;
}

interface Savepoint {
  readonly name: string;
  readonly scope: Scope | undefined;
  /** Other work has used the connection since it was set, and a rollback would silently undo that too. */
  shared: boolean;
  /** Its `begin` has yet to be answered. Whoever sent that is waiting, so any other statement is someone else's. */
  opening?: boolean;
}

const scopes = new AsyncLocalStorage<Scope>();

const isWithin = (scope: Scope | undefined, outer: Scope | undefined): boolean =>
  scope === outer || (scope !== undefined && isWithin(scope.parent, outer));

/** Makes savepoints of the transactions that a handler's code opens inside one `ctx.transaction`. */
export class NestedTransactions {
  /** Whether any statement was of a kind that can commit. */
  couldCommit = false;
  /** Whether one was seen that ends the transaction. */
  sawEnding = false;
  over = false;
  /** Whether an error said that the server had rolled the transaction back. */
  #undone = false;
  #savepoints: Savepoint[] = [];
  #named = 0;
  #inFlight = 0;
  #justBegun = false;
  #problem: Error | undefined;
  readonly #outermost = new Semaphore(1);

  constructor(
    private readonly rules: NestingRules = {},
    private readonly isConflict: (error: unknown) => boolean = () => false,
  ) {}

  /** Why the transaction must not be committed, once the handler's work has returned. */
  get problem(): Error | undefined {
    return this.#problem ?? (this.#savepoints.length ? leftOpen() : undefined);
  }

  /** How to read the news that the transaction is no longer open. */
  get mayHaveCommitted(): boolean {
    return this.couldCommit && !this.#undone;
  }

  /** For a text that cannot be rewritten. Without one, it may be anything. */
  notice(text?: string): void {
    if (this.over) throw usedLate();
    this.noteUse();
    this.#justBegun = false;
    if (text !== undefined && cannotCommit(text)) return;
    this.couldCommit = true;
    this.sawEnding ||= seemsToEnd(text ?? "");
  }

  rewrite(given: string): Rewritten {
    const { first, body, last } = splitControls(given);
    const [justBegun, before] = [this.#justBegun, this.#savepoints];
    const hasBody = body.trim() !== "";
    this.notice(body);
    if (!first && !last) return { text: given, sent: () => this.#sent() };
    const head = first && this.#translate(first, justBegun);
    // A `begin` that failed has opened nothing, and a `commit` that failed leaves its savepoint for the `rollback`.
    const ifFailed = hasBody || first?.verb === "rollback" ? this.#savepoints : before;
    const tail = last && this.#translate(last, false);
    this.#justBegun = first?.verb === "begin" && !hasBody;
    const opened = this.#justBegun ? this.#savepoints.at(-1) : undefined;
    const parts = [head, hasBody && body, tail].filter((part) => part && part !== emptyText);
    return { text: parts.join("; ") || emptyText, sent: () => this.#sent(ifFailed, opened) };
  }

  /** Something is using the connection. */
  noteUse(): void {
    for (const savepoint of this.#savepoints)
      savepoint.shared ||= savepoint.opening || !isWithin(this.#scope, savepoint.scope);
  }

  noteError(error: unknown): void {
    this.#undone ||= !this.rules.outlivesDeadlocks && this.isConflict(error);
  }

  /** Those that are begun side by side take turns, since savepoints that interleave would undo each other. */
  transaction<T>(send: (text: string) => PromiseLike<unknown>, begin: string, work: () => T): Promise<Awaited<T>> {
    const parent = this.#scope;
    const scope: Scope = { owner: this, parent, children: new Semaphore(1), rollsBack: false, done: false };
    const run = async (): Promise<Awaited<T>> => {
      await send(begin);
      try {
        const result = await work();
        await send(scope.rollsBack ? "rollback" : "commit");
        return result;
      } catch (error) {
        // If even this fails, so does the whole transaction, and the first error says why.
        await (async () => send("rollback"))().catch(() => {});
        throw error;
      } finally {
        scope.done = true;
      }
    };
    return (parent?.children ?? this.#outermost).with(() => scopes.run(scope, run));
  }

  rollBack(): void {
    const scope = this.#scope;
    if (scope) scope.rollsBack = true;
    else this.#problem ??= endedInside();
  }

  get #scope(): Scope | undefined {
    let scope = scopes.getStore();
    while (scope && (scope.done || scope.owner !== this)) scope = scope.parent;
    return scope;
  }

  #sent(ifFailed?: Savepoint[], opened?: Savepoint): (error?: unknown) => void {
    this.#inFlight++;
    if (opened) opened.opening = true;
    return (error) => {
      this.#inFlight--;
      if (opened) opened.opening = false;
      if (!error) return;
      if (ifFailed) this.#savepoints = ifFailed;
      this.noteError(error);
    };
  }

  #translate(control: Control, justBegun: boolean): string {
    const innermost = this.#savepoints.at(-1);
    if (control.verb === "begin") return this.#begin(control);
    if (control.verb === "set") {
      // The server refuses an isolation level inside a savepoint, and this one has nothing to lose yet.
      if (!(this.rules.setsModes && control.isolation && innermost && justBegun)) return control.text;
      return `release savepoint ${innermost.name}; ${this.#open(innermost, control)}`;
    }
    this.#savepoints = this.#savepoints.slice(0, -1);
    if (this.#undone) return emptyText;
    if (control.verb === "commit" && innermost) return `release savepoint ${innermost.name}`;
    if (control.verb === "commit" && !this.#problem) {
      this.couldCommit = this.sawEnding = true;
      return control.text;
    }
    if (innermost?.shared) this.#problem ??= overlapped();
    if (innermost) return `rollback to savepoint ${innermost.name}`;
    // The rollback is put off to the end, or each statement that follows would commit by itself.
    this.#problem ??= endedInside();
    return emptyText;
  }

  #begin(control: Control): string {
    // Work that awaits its own statements has none in flight when it nests.
    const shared = this.#inFlight > 0 && this.#savepoints.length > 0;
    if (shared) for (const savepoint of this.#savepoints) savepoint.shared = true;
    const savepoint = { name: `strandwork_nested_${++this.#named}`, scope: this.#scope, shared };
    this.#savepoints = [...this.#savepoints, savepoint];
    return this.#open(savepoint, control);
  }

  #open({ name }: Savepoint, { isolation, readOnly }: Control): string {
    const open = `savepoint ${name}`;
    if (!this.rules.setsModes) return open;
    return [isolation && `set transaction ${isolation}`, open, readOnly && "set transaction read only"]
      .filter(Boolean)
      .join("; ");
  }
}
