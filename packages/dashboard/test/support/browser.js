import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { serveDashboard } from "@strandwork/dashboard";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, onTestFinished } from "vitest";

const names = ["chromium", "chromium-browser", "google-chrome"];

export const executablePath =
  process.env.CHROMIUM_PATH ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);

/** Starts Chromium for a suite. Gives a function that serves a dashboard and opens it in a new profile. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  return async function open(options, { path = "/", ...profile } = {}) {
    const server = await serveDashboard(options);
    const context = await browser.newContext(profile);
    onTestFinished(async () => {
      await context.close();
      await server.close();
    });
    const page = await context.newPage();
    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    const url = new URL(path, server.url);
    url.searchParams.set("token", new URL(server.url).searchParams.get("token"));
    await page.goto(url.href);
    return { page, server, complaints, origin: url.origin, visit: (to) => page.goto(url.origin + to) };
  };
}
