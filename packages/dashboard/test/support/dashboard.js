import { once } from "node:events";
import { createServer } from "node:http";
import { createClient } from "@strandwork/core";
import { memory } from "@strandwork/core/testing";
import { createDashboard } from "@strandwork/dashboard";
import { onTestFinished } from "vitest";

export function memoryClient(backend = memory()) {
  const client = createClient({ backend });
  onTestFinished(() => client.close());
  return client;
}

export async function listen(listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export const refresh = { headers: { "x-strandwork": "refresh" } };
export const action = { method: "POST", headers: { "x-strandwork": "action" } };

/** The words of a page, without its markup. */
export const wordsOf = (html) =>
  html
    .replace(/<(style|script)\b.*?<\/\1>/gs, "")
    .replace(/<[^>]*>/g, " ")
    .replaceAll("&quot;", '"')
    .replace(/\s+/g, " ");

/** A dashboard that is called with no server between. */
export function direct(client, options = {}) {
  const dashboard = createDashboard({ client, authorize: () => true, ...options });
  async function send(path, init) {
    const response = await dashboard.fetch(new Request(`http://localhost${path}`, init));
    const body = await response.text();
    return { status: response.status, headers: response.headers, body, words: wordsOf(body) };
  }
  return {
    get: send,
    act: (path, headers) => send(`/actions/${path}`, { ...action, headers: headers ?? action.headers }),
  };
}
