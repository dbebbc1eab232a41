import { readFileSync } from "node:fs";
import { peers } from "../peers/index.js";
import { comparisons, costs, featureTitles, variantRows } from "./rows.js";
import { contest, databaseTitles, figure } from "./summary.js";

const { dependencies } = JSON.parse(readFileSync(new URL("../peers/package.json", import.meta.url)));
const unique = (values) => [...new Set(values)];

function table(title, head, rows) {
  const lines = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return rows.length ? [`### ${title}\n\n${lines.join("\n")}`] : [];
}

function comparisonTable(summary, database) {
  const names = Object.keys(peers).filter(
    (name) => !peers[name].workloads && summary.some((one) => one.database === database && one.peer === name),
  );
  const rows = comparisons.flatMap((comparison) => {
    const { title, metric, unit } = comparison;
    const { own, others } = contest(summary, comparison, database);
    if (!own && !others.length) return [];
    const cells = names.map((name) => {
      const entry = [own, ...others].find((one) => one?.peer === name);
      return figure(entry?.metrics[metric]) + (entry?.problems.length ? " †" : "");
    });
    const label = `${title}, ${unit}`;
    if (!own || !others.length) return [[label, ...cells, ""]];
    const leads = others.map(({ metrics }) => (own.metrics[metric] / metrics[metric]) ** (unit === "ms" ? -1 : 1));
    const lead = Math.min(...leads);
    const apart = others.some(({ invocation }) => invocation !== own.invocation) ? " (separate runs)" : "";
    return [[label, ...cells, `${figure(lead)}×${apart}`]];
  });
  const head = ["", ...names.map((name) => peers[name].title), "Against the best"];
  return table(databaseTitles[database], head, rows);
}

const share = (value, whole) => `${figure(value)} (${(value / whole).toFixed(2)})`;

function featureTable(summary, databases) {
  const metricsOf = (workload, database) => contest(summary, { workload, metric: "drain" }, database).own?.metrics;
  const rows = Object.entries(featureTitles).map(([workload, title]) => [
    title,
    ...databases.flatMap((database) => {
      const [own, plain] = [metricsOf(workload, database), metricsOf("plain", database)];
      return ["enqueue", "drain"].map((metric) => (own && plain ? share(own[metric], plain[metric]) : ""));
    }),
  ]);
  const transactions = databases.map((database) => metricsOf("transaction", database));
  rows.push([
    "An empty `ctx.transaction`, against bare transactions",
    ...transactions.flatMap((one) => ["", one ? share(one.drain, one.bare) : ""]),
  ]);
  const head = databases.flatMap((one) => [`${databaseTitles[one]}: enqueue`, "drain"]);
  return table(
    "What each feature costs",
    ["Jobs/s (share of plain)", ...head],
    rows.filter((row) => row.slice(1).some(Boolean)),
  );
}

const drainTables = [
  {
    heading: "Isolated handlers",
    unit: "Empty jobs a second",
    names: ["strandwork", "bullmq", "sidequest"],
    kinds: { threads: "Threads", "child-processes": "Processes" },
  },
  {
    heading: "Durable steps",
    unit: "Jobs a second",
    names: ["strandwork", "dbos", "openworkflow"],
    kinds: { "five-steps": "Five steps" },
  },
];

function drainTable(summary, databases, { heading, unit, names, kinds }) {
  const rows = databases.flatMap((database) =>
    Object.entries(kinds).flatMap(([workload, title]) => {
      const { own, others } = contest(summary, { workload, metric: "drain" }, database);
      const cells = names.map((name) => figure([own, ...others].find((one) => one?.peer === name)?.metrics.drain));
      return own ? [[databaseTitles[database], title, ...cells]] : [];
    }),
  );
  return table(heading, [unit, "", ...names.map((name) => peers[name].title)], rows);
}

function variantTable(summary, databases) {
  const names = Object.keys(peers).filter((name) => peers[name].workloads && summary.some(({ peer }) => peer === name));
  const rows = databases.flatMap((database) =>
    variantRows.flatMap((row) => {
      const { own, variants } = contest(summary, row, database);
      const cells = names.map((name) => variants.find(({ peer }) => peer === name)?.metrics[row.metric]);
      if (!own || !variants.length) return [];
      return [
        [
          databaseTitles[database],
          row.title,
          ...cells.map((value) => (value ? (value / own.metrics[row.metric]).toFixed(2) : "")),
        ],
      ];
    }),
  );
  return table(
    "Other versions and drivers",
    ["", "As a share of the rate above", ...names.map((name) => peers[name].title)],
    rows,
  );
}

function costTable(summary, databases) {
  const rows = costs.flatMap(({ title, workload, lines }) =>
    lines.flatMap((line) => {
      const cells = databases.map((database) => {
        const { own } = contest(summary, { workload, metric: line.shows[0] }, database);
        if (!own) return "";
        const values = line.shows.map((metric) => own.metrics[metric]);
        const sets = line.paired ? [values.slice(0, 2), values.slice(2)] : [values];
        return sets.map((set) => set.map(figure).join(" / ")).join("; ") + (own.problems.length ? " †" : "");
      });
      return cells.some(Boolean) ? [[title, line.what, ...cells]] : [];
    }),
  );
  return table("Strandwork under load", ["", "", ...databases.map((one) => databaseTitles[one])], rows);
}

function notes(summary) {
  const about = ({ peer, database, workload }) => `${peers[peer].title}, ${databaseTitles[database]}, ${workload}`;
  const scales = unique(summary.map(({ scale }) => scale)).filter((scale) => scale !== 1);
  const lines = [
    ...scales.map((scale) => `**Some sizes were scaled by ${scale}, and are not those that the rows name.**`),
    ...summary.flatMap((one) => one.problems.map((problem) => `† ${about(one)}: ${problem.split("\n")[0]}`)),
  ];
  return lines.length ? [lines.map((line) => `- ${line}`).join("\n")] : [];
}

function setup(summary) {
  const listOf = (entries, describe) => unique(entries.map(describe)).join("; ");
  const rows = unique(summary.map(({ peer }) => peer))
    .filter((name) => !peers[name].workloads)
    .map((name) => {
      const entries = summary.filter(({ peer }) => peer === name);
      const capped = entries.filter((entry) => entry.capped).map(({ workload }) => workload);
      const { title, module, packageName = module } = peers[name];
      const settings = listOf(entries, ({ tuning }) => `\`${JSON.stringify(tuning)}\``);
      return [`${title} ${dependencies[packageName] ?? ""}`.trim(), settings, capped.join(", ")];
    });
  const versions = summary.filter(({ version }) => version);
  const added = summary.flatMap(({ metrics }) => metrics.addedMs ?? []);
  const repeats = unique(summary.map(({ runs }) => runs)).map((count) => {
    const matching = summary.filter(({ runs }) => runs === count);
    return `${count} of ${unique(matching.map(({ workload }) => workload)).join(", ")}`;
  });
  const facts = [
    `Machine: ${listOf(summary, ({ machine }) => machine)}.`,
    `Databases: ${listOf(versions, ({ database, version }) => `${databaseTitles[database]} ${version}`)}.`,
    `Each figure is the median of its runs: ${repeats.join("; ")}.`,
    ...(added.length ? [`The proxy added ${Math.min(...added)} to ${Math.max(...added)} ms to a round trip.`] : []),
  ];
  return [...table("Settings", ["Queue", "Settings", "Stopped at the time cap in"], rows), facts.join(" ")];
}

export function markdown(summary, { brief = false } = {}) {
  const databases = Object.keys(databaseTitles).filter((name) => summary.some(({ database }) => database === name));
  const sections = [
    ...databases.flatMap((database) => comparisonTable(summary, database)),
    ...drainTables.flatMap((one) => drainTable(summary, databases, one)),
    ...featureTable(summary, databases),
    ...costTable(summary, databases),
    ...variantTable(summary, databases),
    ...notes(summary),
    ...(brief ? [] : setup(summary)),
  ];
  return `${sections.join("\n\n")}\n`;
}
