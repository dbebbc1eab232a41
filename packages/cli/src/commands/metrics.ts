import type { Command } from "commander";
import { type AddressOptions, addressOf, withAddress } from "../arguments.js";
import { action, type Context } from "../context.js";
import { exposition } from "../monitor/prometheus.js";
import { QueueMetrics } from "../monitor/queue-metrics.js";
import { serveMonitor } from "../monitor/server.js";
import { giveUpAfter, onStopSignal } from "../signals.js";

async function metrics({ client, report }: Context, options: AddressOptions) {
  const address = addressOf(options);
  if (!address) {
    const figures = await new QueueMetrics(client).read();
    return report(figures, exposition(figures));
  }
  const stopped = new Promise((resolve) => onStopSignal(resolve));
  const url = `${await serveMonitor(client, address)}/metrics`;
  report({ url }, `Metrics at ${url}`);
  await stopped;
  giveUpAfter(5000);
}

export function addMetrics(program: Command) {
  const command = program.command("metrics").description("print or serve the queues' figures for Prometheus");
  withAddress(command, "serve them, and run no worker").action(action(metrics));
}
