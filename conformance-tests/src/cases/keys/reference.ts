import type { JobState, OnConflict } from "@strandwork/core";

/** Times are whole hours, counted from the enqueue. No two jobs share a priority. */
export interface Spec {
  label: string;
  name: string;
  queue: string;
  priority: number;
  delay: number;
  expiresIn?: number;
  strand?: string;
  singleton?: string;
  onConflict?: OnConflict;
  key?: string;
  performLimit?: number;
  startsPerWindow?: number;
  enqueueLimit?: number;
  totalLimit?: number;
  enqueuesPerWindow?: number;
  secondKey?: string;
  tenant?: string;
  once?: string;
}

export interface Entry {
  spec: Spec;
  /** It was retried by hand, and has taken no newer payload since. */
  retried: boolean;
  /** The label of the enqueue whose payload it has. */
  payload: string;
  status: "waiting" | "claimed" | "running" | "held" | "failed" | "cancelled";
  runAt: number;
  expiresAt: number;
  attempts: number;
  crashes: number;
  everClaimed: boolean;
  doomed: boolean;
  hasStrand: boolean;
  hasSingleton: boolean;
  hasSlot: boolean;
  heir?: Entry;
}

export const window = 2;
export const maxCrashes = 2;

const takesPayload = ({ onConflict }: Spec) => ["latest", "overwrite", "replace"].includes(onConflict as string);
const gatesOf = ({ strand, tenant, key, secondKey, performLimit, startsPerWindow }: Spec) =>
  JSON.stringify([strand, tenant, key, performLimit, startsPerWindow, secondKey]);
const keysOf = ({ key, secondKey }: Spec) => [key, secondKey].filter((one) => one !== undefined);
const isLined = (spec: Spec) => spec.tenant !== undefined || spec.secondKey !== undefined;
const isLive = ({ status }: Entry) => status !== "failed" && status !== "cancelled";
export const isTaken = ({ status }: Entry) => status === "claimed" || status === "running";

/** The rules about keys as plainly as they can be put: one list, looked through whole after every change. */
export class Reference {
  now = 0;
  /** In enqueue order. */
  jobs: Entry[] = [];
  readonly paused = new Set<string>();
  readonly limits = new Map<string, number>();
  /** Until when each key is paused. */
  readonly #pauses = new Map<string, number>();
  readonly #used = new Map<string, { job: Entry; until: number }>();
  readonly #log: { what: "start" | "enqueue"; key: string | undefined; at: number }[] = [];

  stateOf(job: Entry): JobState {
    if (job.status !== "waiting") return job.status === "claimed" ? "running" : job.status;
    if (job.hasStrand && job.runAt > this.now) return "scheduled";
    return job.hasSlot ? "ready" : "blocked";
  }

  queuedTwin({ name, singleton }: Spec): Entry | undefined {
    const queued = this.#live((job) => !job.everClaimed && job.spec.name === name);
    return queued.find((job) => !!singleton && job.spec.singleton === singleton);
  }

  enqueue(spec: Spec): { outcome: string; job?: Entry } {
    const once = spec.once && `${spec.name} ${spec.once}`;
    const first = once ? this.#used.get(once) : undefined;
    if (first && first.until > this.now) return { outcome: "dropped", job: first.job };
    const { outcome, job } = this.#store(spec);
    if (once && job) this.#used.set(once, { job, until: this.now + window });
    return { outcome, job };
  }

  #store(spec: Spec): { outcome: string; job?: Entry } {
    const twin = this.queuedTwin(spec);
    if (!twin) return this.#insert(spec);
    const mode = spec.onConflict;
    const [asked, expiry] = [this.now + spec.delay, this.now + (spec.expiresIn ?? Infinity)];
    const earliest = mode === "latest" || mode === "useEarliest" ? Math.min(asked, twin.runAt) : twin.runAt;
    const times = {
      runAt: mode === "overwrite" || mode === "replace" ? asked : earliest,
      expiresAt: mode === "replace" ? expiry : Math.max(expiry, twin.expiresAt),
    };
    const urgent = mode === "latest" ? Math.min(spec.priority, twin.spec.priority) : twin.spec.priority;
    const priority = mode === "replace" ? spec.priority : urgent;
    if (takesPayload(spec) && gatesOf(spec) !== gatesOf(twin.spec)) {
      const { outcome, job: heir } = this.#insert({ ...spec, priority }, twin);
      if (heir) Object.assign(heir, times, { status: twin.status });
      if (heir) Object.assign(twin, { status: "cancelled", heir });
      return { outcome, job: heir };
    }
    const outcome = takesPayload(spec) || times.runAt !== twin.runAt ? "updated" : "dropped";
    if (spec.queue !== twin.spec.queue || priority !== twin.spec.priority) this.#restart(twin, twin.status);
    Object.assign(twin, times, { spec: { ...twin.spec, priority, queue: spec.queue } });
    if (takesPayload(spec)) Object.assign(twin, { payload: spec.label, attempts: 0, crashes: 0, retried: false });
    return { outcome, job: twin };
  }

  #insert(spec: Spec, inPlaceOf?: Entry): { outcome: string; job?: Entry } {
    const others = this.#live((job) => job !== inPlaceOf && job.spec.key === spec.key);
    if (others.filter((job) => !isTaken(job)).length >= (spec.enqueueLimit ?? Infinity))
      return { outcome: "enqueueLimit" };
    if (others.length >= (spec.totalLimit ?? Infinity)) return { outcome: "totalLimit" };
    if (this.#recent("enqueue", spec.key) >= (spec.enqueuesPerWindow ?? Infinity))
      return { outcome: "enqueueThrottle" };
    if (spec.enqueuesPerWindow) this.#log.push({ what: "enqueue", key: spec.key, at: this.now });
    const job: Entry = {
      spec,
      retried: false,
      payload: spec.label,
      status: "waiting",
      runAt: this.now + spec.delay,
      expiresAt: this.now + (spec.expiresIn ?? Infinity),
      attempts: 0,
      crashes: 0,
      everClaimed: false,
      doomed: false,
      hasStrand: !spec.strand,
      hasSingleton: false,
      hasSlot: false,
    };
    this.jobs.push(job);
    return { outcome: "inserted", job };
  }

  /** In claim order. */
  claimable(queues: string[]): Entry[] {
    return this.#waiting(({ hasSlot, spec }) => hasSlot && queues.includes(spec.queue) && !this.paused.has(spec.queue));
  }

  claim(job: Entry): void {
    Object.assign(job, { status: "claimed", everClaimed: true });
  }

  /** `checked`: the store is asked before the handler is called, and may refuse. */
  start(job: Entry, checked: boolean): boolean {
    if (checked && job.doomed) job.status = "cancelled";
    else if (checked && job.expiresAt <= this.now) job.status = "failed";
    else job.status = "running";
    if (job.status === "running" && job.spec.startsPerWindow)
      this.#log.push({ what: "start", key: job.spec.key, at: this.now });
    return job.status === "running";
  }

  /** `die`: the job's own thread crashes, and not its worker. */
  end(job: Entry, how: "complete" | "retry" | "snooze" | "fail" | "crash" | "die" | "unlock", delay = 0): void {
    if (how === "retry" || how === "fail") job.attempts++;
    if (how === "retry" || how === "snooze") job.runAt = this.now + delay;
    if (how === "die" || (how === "crash" && job.status === "running")) job.crashes++;
    if (how === "complete") this.#remove(job);
    else if (how === "fail") job.status = "failed";
    else if (job.doomed) job.status = "cancelled";
    else this.#restart(job, job.crashes >= maxCrashes ? "failed" : "waiting");
  }

  /** Says whether the action applied. */
  act(job: Entry, action: "hold" | "unhold" | "cancel" | "destroy" | "retry"): boolean {
    if (action === "hold" && job.status === "waiting") this.#restart(job, "held");
    else if (action === "unhold" && job.status === "held")
      Object.assign(job, { status: "waiting", attempts: 0, crashes: 0 });
    else if (action === "cancel" && isTaken(job) && !job.doomed) job.doomed = true;
    else if (action === "cancel" && isLive(job) && !isTaken(job)) job.status = "cancelled";
    else if (action === "destroy" && !isTaken(job)) this.#remove(job);
    else return action === "retry" && !isLive(job) && this.#revive(job);
    return true;
  }

  /** Says whether it applied. */
  update(job: Entry, { queue = job.spec.queue, priority, delay }: Partial<Spec> & { priority: number }): boolean {
    if (isTaken(job) || (delay !== undefined && !isLive(job))) return false;
    job.spec = { ...job.spec, queue, priority };
    if (delay !== undefined) job.runAt = this.now + delay;
    this.#restart(job, job.status);
    return true;
  }

  setLimit(key: string, limit: number | undefined): void {
    if (limit === undefined) this.limits.delete(key);
    else this.limits.set(key, limit);
    this.#recall(key);
  }

  /** For 0 hours, it ends the pause. */
  pauseKey(key: string, hours: number): void {
    this.#pauses.set(key, hours ? Math.max(this.now + hours, this.#pauses.get(key) ?? 0) : 0);
    if (hours) this.#recall(key);
  }

  get overrides(): Map<string, number> {
    const paused = [...this.#pauses].filter(([, until]) => until > this.now);
    return new Map([...this.limits, ...paused.map(([key]) => [key, 0] as const)]);
  }

  /** Where lines compete, the store chooses among the jobs at the last gate, and `SlotAudit` judges its choice. */
  adopt(isReady: (job: Entry) => boolean): void {
    for (const job of this.#waiting((job) => job.hasSingleton && this.#isContested(job)))
      job.hasSlot ||= isReady(job) && !this.paused.has(job.spec.queue);
  }

  #isContested({ spec }: Entry) {
    return (
      isLined(spec) || (!!spec.key && this.#live((job) => isLined(job.spec) && job.spec.key === spec.key).length > 0)
    );
  }

  #recall(key: string) {
    for (const job of this.#waiting((job) => keysOf(job.spec).includes(key))) job.hasSlot = false;
  }

  /**
   * Opens gates, in their fixed order, until none is left to open. Where several names want a singleton key, the store
   * chooses by milliseconds, which hours do not tell, so the one that it `chose` goes first if it may.
   */
  admit(chose: (job: Entry) => boolean = () => false): void {
    const snapshot = () => JSON.stringify(this.jobs, (field, value) => (field === "heir" ? undefined : value));
    for (let before = ""; before !== snapshot(); ) {
      before = snapshot();
      for (const job of this.#live((job) => !isTaken(job) && job.expiresAt <= this.now)) job.status = "failed";
      for (const job of this.#waiting((job) => job.runAt > this.now)) this.#restart(job, "waiting");
      this.#openStrands();
      this.#supersede();
      if (before === snapshot()) this.#openSingletons(chose);
    }
    this.#giveSlots();
  }

  #openStrands() {
    for (const job of this.#waiting((job) => !job.hasStrand)) {
      job.hasStrand = this.#live((other) => other.spec.strand === job.spec.strand)[0] === job;
    }
  }

  #supersede() {
    for (const job of this.#live((job) => job.everClaimed && !isTaken(job))) {
      const heir = this.queuedTwin(job.spec);
      if (!heir || heir.retried) continue;
      Object.assign(job, { status: "cancelled", heir });
      Object.assign(heir, { attempts: job.attempts, crashes: job.crashes, runAt: Math.min(heir.runAt, job.runAt) });
      if (heir.spec.onConflict !== "replace") heir.expiresAt = Math.max(heir.expiresAt, job.expiresAt);
    }
  }

  #openSingletons(chose: (job: Entry) => boolean) {
    const due = this.#waiting((job) => job.hasStrand && job.runAt <= this.now);
    for (const job of [...due.filter(chose), ...due]) {
      const { name, singleton } = job.spec;
      // The holder's queue is paused, so the store may have taken the key back for this job.
      if (singleton && !job.hasSingleton && chose(job) && !this.paused.has(job.spec.queue)) {
        for (const idle of this.#waiting(({ spec }) => spec.singleton === singleton && this.paused.has(spec.queue)))
          this.#restart(idle, "waiting");
      }
      const isInTheWay = (other: Entry) => other.hasSingleton || (other.spec.name === name && other.everClaimed);
      job.hasSingleton ||=
        !singleton || !this.#live((other) => other !== job && other.spec.singleton === singleton).some(isInTheWay);
    }
  }

  #giveSlots() {
    for (const job of this.#waiting(({ spec }) => (!!spec.key || isLined(spec)) && this.paused.has(spec.queue)))
      job.hasSlot = false;
    const full = new Set<string>();
    for (const job of this.#waiting((job) => job.hasSingleton && !job.hasSlot && !this.#isContested(job))) {
      const { key, queue, performLimit = Infinity, startsPerWindow = Infinity } = job.spec;
      if (key && (full.has(key) || this.paused.has(queue))) continue;
      const holders = this.#live((other) => other.spec.key === key && other.hasSlot);
      const starts = this.#recent("start", key) + holders.filter((other) => other.status !== "running").length;
      if (key && (holders.length >= (this.overrides.get(key) ?? performLimit) || starts >= startsPerWindow))
        full.add(key);
      else job.hasSlot = true;
    }
  }

  #revive(job: Entry): boolean {
    const expiresIn = job.expiresAt > this.now ? job.expiresAt - this.now : undefined;
    const fresh = this.queuedTwin(job.spec) ? undefined : this.#insert({ ...job.spec, delay: 0, expiresIn }).job;
    if (!fresh) return false;
    Object.assign(fresh, { payload: job.payload, retried: true });
    this.#remove(job);
    return true;
  }

  #restart(job: Entry, status: Entry["status"]) {
    Object.assign(job, { status, hasSingleton: false, hasSlot: false });
  }

  #remove(job: Entry) {
    this.jobs = this.jobs.filter((other) => other !== job);
  }

  #recent(what: "start" | "enqueue", key: string | undefined) {
    return this.#log.filter((one) => one.what === what && one.key === key && one.at + window > this.now).length;
  }

  #live(test: (job: Entry) => boolean) {
    return this.jobs.filter((job) => isLive(job) && test(job));
  }

  #waiting(test: (job: Entry) => boolean) {
    return this.jobs
      .filter((job) => job.status === "waiting" && test(job))
      .sort((a, b) => a.spec.priority - b.spec.priority);
  }
}
