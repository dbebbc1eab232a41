import { type Command, Option } from "commander";
import { integerFrom } from "../arguments.js";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import { giveUpAfter, onStopSignal } from "../signals.js";

interface Options {
  host: string;
  port: number;
  token?: string;
  readOnly?: boolean;
}

async function dashboard({ client, application, report }: Context, { host, port, token, readOnly }: Options) {
  // A wrong database should show here, and not on the first page.
  await client.jobs.count({}, { max: 1 });
  const { serveDashboard } = await import("@strandwork/dashboard");
  const { jobs, redact } = application;
  const server = await serveDashboard({ client, host, port, token, readOnly, jobs, redact }).catch((error) => {
    throw error?.code === "EADDRINUSE" ? new Failure(`Port ${port} is in use. Pick another with --port.`) : error;
  });
  const stopped = new Promise((resolve) => onStopSignal(resolve));
  // A token that was given outlives this process, so it is kept out of the logs.
  const url = token === undefined ? server.url : `${new URL(server.url).origin}/`;
  report({ url }, `Dashboard at ${url}${token === undefined ? "" : "?token=YOUR_TOKEN"}`);
  await stopped;
  giveUpAfter(5000);
  await server.close();
}

export function addDashboard(program: Command) {
  program
    .command("dashboard")
    .description("serve the web dashboard")
    .option("--host <host>", "the address to listen on", "127.0.0.1")
    .option("--port <port>", "0 takes any free one", integerFrom(0, 65_535), 7420)
    .addOption(new Option("--token <token>", "default: a random one").env("STRANDWORK_DASHBOARD_TOKEN"))
    .option("--read-only", "offer no actions")
    .action(action(dashboard));
}
