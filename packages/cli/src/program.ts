import { createRequire } from "node:module";
import { Command, Option } from "commander";
import { once } from "./arguments.js";
import { addDashboard } from "./commands/dashboard.js";
import { addDoctor } from "./commands/doctor.js";
import { addEnqueue } from "./commands/enqueue.js";
import { addEvents } from "./commands/events.js";
import { addJobs, addTags } from "./commands/jobs.js";
import { addLimits } from "./commands/limits.js";
import { addLocks } from "./commands/locks.js";
import { addMetrics } from "./commands/metrics.js";
import { addMigrate } from "./commands/migrate.js";
import { addPipelines } from "./commands/pipelines.js";
import { addQueues } from "./commands/queues.js";
import { addSchedules } from "./commands/schedules.js";
import { addStats } from "./commands/stats.js";
import { addTenants } from "./commands/tenants.js";
import { addWork } from "./commands/work.js";
import { addWorkers } from "./commands/workers.js";
import { urlForms } from "./database.js";
import { note } from "./terminal/output.js";

const { version } = createRequire(import.meta.url)("@strandwork/cli/package.json");

/** Commander would hand a mistyped word to the default command, and complain of too many arguments. */
function refuseUnknownCommand(parent: Command) {
  const [word] = parent.args;
  const names = parent.commands.map((command) => command.name());
  if (word === undefined || word.startsWith("-") || word === "help" || names.includes(word)) return;
  parent.error(`error: unknown command '${word}'. The commands of '${parent.name()}' are ${names.join(", ")}.`);
}

export function createProgram(): Command {
  const program = new Command("strandwork")
    .description('Run and inspect a Strandwork job queue. To see what is stuck and why, start with "stats".')
    .version(version)
    .option("--url <url>", `the database: ${urlForms} (env: DATABASE_URL)`, once)
    .addOption(new Option("-c, --config <module>", "a module that exports client or jobs").env("STRANDWORK_CONFIG"))
    .option("--schema <name>", "the schema of the tables, on PostgreSQL (env: STRANDWORK_SCHEMA)")
    .option("--table-prefix <prefix>", "the prefix of the tables, on MySQL and SQLite (env: STRANDWORK_TABLE_PREFIX)")
    .option("--sqlite-driver <name>", "better-sqlite3 or node:sqlite (env: STRANDWORK_SQLITE_DRIVER)")
    .option("--json", "print JSON")
    .configureHelp({ showGlobalOptions: true })
    // Commander's errors quote the arguments, and a URL may be among them.
    .configureOutput({ outputError: (text) => note(...text.trimEnd().split("\n")) })
    .showHelpAfterError("Add --help to see the usage.")
    .exitOverride();
  const groups = {
    "Set up and run:": [addMigrate, addDoctor, addWork, addEnqueue, addDashboard, addMetrics],
    "Inspect and repair:": [
      addStats,
      addJobs,
      addEvents,
      addTags,
      addQueues,
      addTenants,
      addWorkers,
      addLimits,
      addLocks,
      addSchedules,
      addPipelines,
    ],
  };
  for (const [heading, commands] of Object.entries(groups)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program);
  }
  for (const command of program.commands) command.hook("preSubcommand", refuseUnknownCommand);
  return program;
}
