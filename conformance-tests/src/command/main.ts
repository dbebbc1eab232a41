import { parseArgs } from "node:util";
import { tags } from "../case.js";
import { areas } from "../cases/index.js";
import { messageOf, printable, textOf } from "./report.js";
import { runCases } from "./run.js";
import { sourceOfModule, sourceOfUrl } from "./sources.js";

const usage = `Usage: strandwork-conformance <url> [options]
       strandwork-conformance --backend <module> [options]

Runs Strandwork's conformance suite in temporary tables, which it removes afterwards.

  <url>               postgres://…, mysql://…, mariadb://… or sqlite:PATH
  --backend <module>  A file that exports a function named "subject" or "backend"
  --sqlite-driver <name>
                      better-sqlite3 or node:sqlite. Default: the first, if it is installed
  --only <text>       Only the cases whose "area: name" contains this text
  --tag driver        Only the cases that exercise a SQL driver
  --quick             Leave out the strand of 10,000 jobs, which can take minutes
  --json              Print the report as JSON
  -h, --help          Print this

Exit status: 0 passed, 1 failed, 2 could not run, 130 interrupted.`;

const statuses = { passed: 0, failed: 1, unable: 2, interrupted: 130 };
const timeToCleanUp = 60_000;

function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  // A second signal does not end the process, because npx passes on the one that the terminal also sends.
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => controller.abort());
  controller.signal.addEventListener("abort", () => {
    console.error("\nInterrupted. Cleaning up.");
    setTimeout(() => {
      console.error("The store does not answer. The suite's temporary tables may be left in it.");
      process.exit(statuses.interrupted);
    }, timeToCleanUp);
  });
  return controller.signal;
}

const casesPerLine = 25;

/** A log, as in CI, gets a line now and then. A terminal gets one line that is kept up to date. */
function showProgress(done: number, cases: { area: string }[]) {
  const text = `${done} of ${cases.length} cases (${cases[done - 1]?.area})`;
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
  else if (done % casesPerLine === 0) process.stderr.write(`${text}\n`);
}

async function main(): Promise<{ status: number; output: string }> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      backend: { type: "string" },
      "sqlite-driver": { type: "string" },
      only: { type: "string" },
      tag: { type: "string" },
      quick: { type: "boolean" },
      json: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return { status: 0, output: usage };
  if (positionals.length !== (values.backend ? 0 : 1)) throw new Error(`Give one URL, or --backend.\n\n${usage}`);
  const sqliteDriver = values["sqlite-driver"];
  if (sqliteDriver !== undefined && !/^(sqlite3?|file):/i.test(positionals[0] ?? ""))
    throw new Error("--sqlite-driver needs a SQLite URL");
  const tag = tags.find((known) => known === values.tag);
  if (values.tag !== undefined && !tag)
    throw new Error(`There is no tag ${JSON.stringify(values.tag)}. The tags are: ${tags.join(", ")}`);
  const cases = Object.entries(areas)
    .flatMap(([area, cases]) => cases.map((testCase) => ({ ...testCase, area })))
    .filter((testCase) => !tag || testCase.tags?.includes(tag))
    .filter(({ area, name, long }) => `${area}: ${name}`.includes(values.only ?? "") && !(long && values.quick));
  if (!cases.length)
    throw new Error(`No case matches --only ${JSON.stringify(values.only)}${tag ? ` and --tag ${tag}` : ""}`);

  const source = await (values.backend
    ? sourceOfModule(values.backend)
    : sourceOfUrl(positionals[0] as string, sqliteDriver));
  const report = await runCases(source, cases, interruptSignal(), (done) => showProgress(done, cases));
  if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  return {
    status: statuses[report.status],
    output: values.json ? JSON.stringify(report, null, 2) : textOf(report, !values.backend),
  };
}

// It exits outright, because a faulty backend may have left a connection or a timer open.
main().then(
  ({ status, output }) => process.stdout.write(`${output}\n`, () => process.exit(status)),
  (error) =>
    process.stderr.write(`strandwork-conformance: ${printable(messageOf(error))}\n`, () =>
      process.exit(statuses.unable),
    ),
);
