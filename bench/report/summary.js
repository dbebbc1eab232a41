import { median } from "../lib/numbers.js";
import { peers } from "../peers/index.js";

export const databaseTitles = { postgres: "PostgreSQL", mysql: "MySQL", mariadb: "MariaDB", sqlite: "SQLite" };

export const figure = (value) => (value === undefined ? "" : Number(value.toPrecision(3)).toLocaleString("en"));

/** One entry for each workload, database and queue: the medians of the latest invocation that measured it. */
export function summarise(results) {
  const groups = new Map();
  for (const result of results.toSorted((a, b) => a.invocation.localeCompare(b.invocation))) {
    const key = [result.workload, result.database, result.peer].join();
    const runs = groups.get(key);
    if (runs?.[0].invocation === result.invocation) runs.push(result);
    else groups.set(key, [result]);
  }
  return [...groups.values()].map((runs) => {
    const measured = runs.flatMap(({ metrics }) => metrics ?? []);
    const medians = Object.keys(measured[0] ?? {}).map((name) => [name, median(measured.map((one) => one[name]))]);
    return {
      ...runs[0],
      runs: runs.length,
      metrics: Object.fromEntries(medians),
      capped: runs.some(({ capped }) => capped),
      problems: runs.find(({ problems }) => problems.length)?.problems ?? [],
    };
  });
}

/** Strandwork's entry, and those of its variants and of the other queues that have this metric. */
export function contest(summary, { workload, metric }, database) {
  const entries = summary.filter(
    (entry) => entry.workload === workload && entry.database === database && metric in entry.metrics,
  );
  return {
    own: entries.find(({ peer }) => peer === "strandwork"),
    others: entries.filter(({ peer }) => peers[peer].module !== "strandwork"),
    variants: entries.filter(({ peer }) => peers[peer].workloads),
  };
}
