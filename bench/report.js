// Turns results into Markdown tables and a chart. See README.md.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { parseArgs } from "node:util";
import { defaultResults, refuse } from "./lib/options.js";
import { chart } from "./report/chart.js";
import { markdown } from "./report/markdown.js";
import { summarise } from "./report/summary.js";

const { values, positionals } = parseArgs({
  options: { into: { type: "string" }, chart: { type: "string" } },
  allowPositionals: true,
});
const lines = (positionals.length ? positionals : [defaultResults]).flatMap((file) =>
  readFileSync(file, "utf8").split("\n").filter(Boolean),
);
const summary = summarise(lines.map((line) => JSON.parse(line)));

if (values.chart) {
  mkdirSync(dirname(values.chart), { recursive: true });
  writeFileSync(values.chart, chart(summary));
}
if (values.into) {
  const page = readFileSync(values.into, "utf8");
  const section = /(?<=<!-- results -->).*(?=<!-- \/results -->)/s;
  if (!section.test(page)) refuse(`${values.into} has no <!-- results --> and <!-- /results --> to write between`);
  writeFileSync(
    values.into,
    page.replace(section, () => `\n${markdown(summary)}`),
  );
} else {
  console.log(markdown(summary));
}
