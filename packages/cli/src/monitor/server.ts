import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import type { Client } from "@strandwork/core";
import type { AddressOptions } from "../arguments.js";
import { Failure } from "../failure.js";
import { contentType, exposition } from "./prometheus.js";
import { QueueMetrics } from "./queue-metrics.js";
import { type Fleet, workerMetrics } from "./worker-status.js";

const json = (ok: boolean, body: object) => ({
  status: ok ? 200 : 503,
  type: "application/json",
  lines: [JSON.stringify(body)],
});

/** Serves liveness, readiness and metrics until the process ends, and gives its URL. `fleet` is absent if it runs no worker. */
export async function serveMonitor(
  client: Client,
  { host, port }: Required<AddressOptions>,
  fleet?: () => Fleet,
): Promise<string> {
  const queues = new QueueMetrics(client);

  async function answer(path: string) {
    const current = fleet?.();
    const workers = current?.workers.map(({ state }) => state) ?? [];
    // Nothing but a restart brings back a process that hangs, while one that is ready is enough to take jobs.
    const live = current?.workers.every((worker) => worker.live) ?? true;
    const ready = current?.workers.some((worker) => worker.ready) ?? true;
    if (path === "/livez") return json(live, { live, workers });
    if (path === "/readyz") return json(ready, { ready, workers });
    if (path !== "/metrics") return { status: 404, type: "text/plain", lines: ["Try /livez, /readyz or /metrics"] };
    const metrics = [...(await queues.scrape()), ...(fleet ? workerMetrics(fleet()) : [])];
    return { status: 200, type: contentType, lines: exposition(metrics) };
  }

  const server = createServer(async (request, response) => {
    const { status, type, lines } = await answer(request.url?.split("?")[0] ?? "");
    response.writeHead(status, { "content-type": type, "x-content-type-options": "nosniff" });
    response.end(`${lines.join("\n")}\n`);
  });
  await once(server.listen(port, host), "listening").catch((error) => {
    throw error?.code === "EADDRINUSE" ? new Failure(`Port ${port} is in use. Pick another with --port.`) : error;
  });
  return `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}
