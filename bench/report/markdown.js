import { readFileSync } from "node:fs";
import { peers } from "../peers/index.js";
import { contest, databaseTitles, figure } from "./summary.js";
import { comparisons, costs } from "./targets.js";

const { dependencies } = JSON.parse(readFileSync(new URL("../peers/package.json", import.meta.url)));
const unique = (values) => [...new Set(values)];
const verdict = (met, { problems }) => (met && !problems.length ? "met" : "**missed**");

function table(title, head, rows) {
  const lines = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return rows.length ? [`### ${title}\n\n${lines.join("\n")}`] : [];
}

function comparisonTable(summary, database) {
  const names = Object.keys(peers).filter((name) =>
    summary.some((one) => one.database === database && one.peer === name),
  );
  const rows = comparisons.flatMap((comparison) => {
    const { title, metric, unit, targets } = comparison;
    const { own, others } = contest(summary, comparison, database);
    if (!own && !others.length) return [];
    const cells = names.map((name) => {
      const entry = [own, ...others].find((one) => one?.peer === name);
      return figure(entry?.metrics[metric]) + (entry?.problems.length ? " †" : "");
    });
    const label = `${title}, ${unit}`;
    if (!own || !others.length) return [[label, ...cells, "", ""]];
    const leads = others.map(({ metrics }) => (own.metrics[metric] / metrics[metric]) ** (unit === "ms" ? -1 : 1));
    const lead = Math.min(...leads);
    const apart = others.some(({ invocation }) => invocation !== own.invocation) ? " (separate runs)" : "";
    const target = targets[database] ? `${targets[database]}×: ${verdict(lead >= targets[database], own)}` : "";
    return [[label, ...cells, `${figure(lead)}×${apart}`, target]];
  });
  const head = ["", ...names.map((name) => peers[name].title), "Against the best", "Target"];
  return table(databaseTitles[database], head, rows);
}

function targetOf({ least, most, under }) {
  if (least) return [`at least ${least.toFixed(2)}×`, ([first, ...rest]) => Math.min(...rest) >= first * least];
  if (most) return [`at most ${most}×`, ([first, ...rest]) => Math.max(...rest) <= first * most];
  return under ? [`under ${under}`, (values) => Math.max(...values) < under] : [""];
}

function costTable(summary, databases) {
  const rows = costs.flatMap(({ title, workload, lines }) =>
    lines.flatMap((line) => {
      const [target, isMet] = targetOf(line);
      const cells = databases.map((database) => {
        const { own } = contest(summary, { workload, metric: line.shows[0] }, database);
        if (!own) return "";
        const values = line.shows.map((metric) => own.metrics[metric]);
        const sets = line.paired ? [values.slice(0, 2), values.slice(2)] : [values];
        const figures = sets.map((set) => set.map(figure).join(" / ")).join("; ");
        return isMet ? `${figures}: ${verdict(sets.every(isMet), own)}` : figures;
      });
      return cells.some(Boolean) ? [[title, line.what, ...cells, target]] : [];
    }),
  );
  return table("Strandwork under load", ["", "", ...databases.map((one) => databaseTitles[one]), "Target"], rows);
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
  const rows = unique(summary.map(({ peer }) => peer)).map((name) => {
    const entries = summary.filter(({ peer }) => peer === name);
    const capped = entries.filter((entry) => entry.capped).map(({ workload }) => workload);
    const { title, module } = peers[name];
    const settings = listOf(entries, ({ tuning }) => `\`${JSON.stringify(tuning)}\``);
    return [`${title} ${dependencies[module] ?? ""}`.trim(), settings, capped.join(", ")];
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
    ...costTable(summary, databases),
    ...notes(summary),
    ...(brief ? [] : setup(summary)),
  ];
  return `${sections.join("\n\n")}\n`;
}
