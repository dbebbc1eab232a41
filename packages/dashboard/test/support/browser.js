import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createClient } from "@strandwork/core";
import { createDashboard, serveDashboard } from "@strandwork/dashboard";
import express from "express";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, beforeEach, onTestFinished } from "vitest";
import { onePerAdapter } from "../../../../test/support/databases.js";

const names = ["chromium", "chromium-browser", "google-chrome"];

export const executablePath =
  process.env.CHROMIUM_PATH ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);

const full = Boolean(process.env.STRANDWORK_LONG);

/** Each database, with the dashboard alone or mounted under a path. A long run has both ways on each. */
export const settings = onePerAdapter
  .flatMap((database) => ["", "/admin/jobs"].map((base) => ({ database, base })))
  .filter(({ database, base }) => full || (database.name === "postgres") === (base !== ""))
  .map((setting) => ({ ...setting, title: `on ${setting.database.name}, ${setting.base ? "mounted" : "alone"}` }));

/** The first of them alone, for tests of the page's script. A long run has them all. */
export const oneSetting = full ? settings : settings.slice(0, 1);

/** A store for a suite. Gives a function that opens a client on it. */
export function useStore({ name, url }) {
  let subject;
  beforeAll(async () => {
    const { createSubject } = await import(`@strandwork/adapter-${name.replace("mariadb", "mysql")}/conformance`);
    subject = await createSubject(url);
  });
  afterAll(() => subject?.destroy());
  return { connect: () => createClient({ backend: subject.connect() }), clear: () => subject.clear() };
}

async function serveMounted(options, base) {
  const dashboard = createDashboard({ authorize: () => true, ...options });
  const server = express().use(express.json(), express.urlencoded()).use(base, dashboard.node).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, close: async () => server.close().closeAllConnections() };
}

/**
 * Starts Chromium for a suite. `newClient` gives a client of an empty store, and `open` serves a dashboard and opens it
 * in a new profile. Its `origin` ends with the path that the dashboard is mounted at.
 */
export function useBrowser({ database, base }) {
  const store = useStore(database);
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  });
  beforeEach(store.clear);
  afterAll(() => browser?.close());

  function newClient() {
    const client = store.connect();
    onTestFinished(() => client.close());
    return client;
  }

  async function open(options, { path = "/", ...profile } = {}) {
    const server = await (base ? serveMounted(options, base) : serveDashboard(options));
    const context = await browser.newContext(profile);
    onTestFinished(async () => {
      await context.close();
      await server.close();
    });
    const page = await context.newPage();
    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    const url = new URL(base + path, server.url);
    if (!base) url.searchParams.set("token", new URL(server.url).searchParams.get("token"));
    await page.goto(url.href);
    const origin = url.origin + base;
    return { page, server, complaints, origin, visit: (to) => page.goto(origin + to) };
  }

  return { open, newClient };
}
