import { expect } from "vitest";

const limited = { concurrency: { key: "limited", performLimit: 1 } };
const throttled = { concurrency: { key: "throttled", performThrottle: { limit: 50, per: "100ms" } } };

function expectNoOverlap(runs) {
  const overlapping = runs.filter((run, i) => i > 0 && run.start < runs[i - 1].end);
  expect(overlapping).toEqual([]);
}

/** Enqueues every kind of job that the release has, and later checks how they ran. */
export class Load {
  /** A label for each run that must happen. It begins with the job's kind. */
  readonly expected: string[] = [];
  #rounds = 0;

  /** With a queue named after a version, that version runs the round. Rounds must not overlap. */
  async round(member, queue = "default") {
    const round = this.#rounds++;
    const kinds = {
      plain: ["task"],
      unkept: ["unkept"],
      delayed: ["task", { delay: 20, priority: -1 }],
      expiring: ["task", { expiresAt: new Date(Date.now() + 3_600_000) }],
      strand: ["unkept", { strand: "strand" }],
      singleton: ["task", { singleton: `singleton ${round}` }],
      limited: ["task", limited],
      throttled: ["task", throttled],
      counted: ["task", { concurrency: { key: "counted", totalLimit: 1000 } }],
      flaky: ["flaky", { backoff: 0 }],
      locking: ["locking"],
      child: ["parent"],
      batch: ["batch"],
    };
    const items = Object.entries(kinds).map(([kind, [job, options]]) => [
      job,
      `${kind} ${round}`,
      { ...options, queue },
    ]);
    // One job and many jobs are inserted by different statements.
    if (round % 3) await member.ask("enqueueMany", items);
    else for (const item of items) await member.ask("enqueue", ...item);
    this.expected.push(...items.map(([, label]) => label));
  }

  /** It needs a worker of each version. */
  async relay(member) {
    const label = `relay${this.#rounds++}`;
    const branches = [`${label}.a`, `${label}.b`];
    const steps = branches.flatMap((branch) => [`left ${branch}`, `right ${branch}`]);
    this.expected.push(`split ${label}`, ...steps, `join ${branches}`);
    const { id } = await member.ask("startRelay", label);
    return { id, output: branches.join("+") };
  }

  /** Keeps `member` enqueuing until `work` has ended. */
  async during<T>(member, work: () => Promise<T>): Promise<T> {
    let ended = false;
    const enqueuing = async () => {
      while (!ended) {
        await this.round(member);
        // Going no faster than the strand keeps the backlog small, however long `work` takes.
        while (!ended && (await member.call("jobs.count", { strand: "strand" })) > 2);
      }
    };
    const working = work().finally(() => {
      ended = true;
    });
    return (await Promise.all([working, enqueuing()]))[0];
  }

  check(allRuns) {
    const runs = allRuns.toSorted((a, b) => a.start - b.start);
    const ofKind = (kind) => runs.filter(({ label }) => label.startsWith(`${kind} `));
    expect(runs.map(({ label }) => label).sort()).toEqual(this.expected.toSorted());
    expect(ofKind("strand").map(({ label }) => label)).toEqual(this.expected.filter((label) => /^strand/.test(label)));
    for (const kind of ["strand", "limited", "locking"]) expectNoOverlap(ofKind(kind));
    expectNoOverlap([...new Map(ofKind("batch").map((run) => [run.start, run])).values()]);
  }
}
