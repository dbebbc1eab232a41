import { defineJob, definePipeline } from "@strandwork/core";
import { createDashboard } from "@strandwork/dashboard";
import express from "express";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { executablePath, settings, useBrowser, useStore } from "./support/browser.js";
import { action, listen } from "./support/dashboard.js";
import { openShop } from "./support/shop.js";

const report = defineJob({ name: "report" });
const phone = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };
const sections = ["/", "/jobs", "/pipelines", "/schedules", "/keys", "/tenants", "/tags", "/workers", "/locks"];

const enqueue = async (client, length, options = {}) =>
  (await client.enqueueMany(Array.from({ length }, () => ({ job: report, payload: {}, options })))).map(({ id }) => id);
const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - screen.width);
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
const button = (page, name) => page.getByRole("button", { name, exact: true });
const toast = (page, text) => page.getByRole("status").getByText(text).waitFor();

/** Empties the server's cache by a harmless action, and has the page ask now and not in three seconds. */
async function hurry(page) {
  await page.evaluate(async (init) => {
    await fetch(`${document.querySelector(".brand").href}actions/queues/resume?queue=none`, init);
    document.dispatchEvent(new Event("visibilitychange"));
  }, action);
}

async function tabTo(page, name) {
  for (let presses = 0; presses < 60 && (await focused(page)) !== name; presses++) await page.keyboard.press("Tab");
  expect(await focused(page)).toBe(name);
}

/** The page's texts whose contrast is below WCAG's 4.5 to 1. */
function faintTexts() {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  function luminance(colours) {
    for (pen.fillStyle of colours) pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  }
  const behind = (node) => (node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : []);
  return [...document.querySelectorAll("body *:not(:disabled)")]
    .filter((node) => node.checkVisibility() && [...node.childNodes].some((child) => child.nodeValue?.trim()))
    .filter((node) => {
      const ratio = luminance([getComputedStyle(node).color]) / luminance(behind(node));
      return Math.max(ratio, 1 / ratio) < 4.5;
    })
    .map((node) => node.textContent);
}

if (!executablePath) {
  const missing = "Chromium was not found. Put it on PATH or set CHROMIUM_PATH.";
  process.stderr.write(`\nSKIPPING THE DASHBOARD'S BROWSER TESTS: ${missing}\n\n`);
  test.runIf(process.env.CI === "true")("Chromium is installed", () => expect.fail(missing));
}

describe.runIf(executablePath).each(settings)("in Chromium, $title", (setting) => {
  const { open, newClient } = useBrowser(setting);
  const shopStore = useStore(setting.database);
  let shopClient = null;
  let shop = null;
  let everyPage = [];
  beforeAll(async () => {
    shopClient = shopStore.connect();
    shop = await openShop(shopClient);
    const { charges, imports } = shop.ids;
    everyPage = [...sections, `/jobs/${charges[13]}`, `/jobs/${imports[1]}`, `/pipelines/${shop.pipelineId}`];
    everyPage.push(
      "/jobs?search=48210",
      "/jobs?sort=runAt",
      `/jobs/${charges[14]}/edit`,
      "/schedules?name=yearly-report",
    );
    for (const id of shop.workerIds) everyPage.push(`/workers?${new URLSearchParams({ id })}`);
  });
  afterAll(async () => {
    await shop.stop();
    await shopClient.close();
  });

  test.each([
    ["light", "rgb(246, 247, 249)", { viewport: { width: 1024, height: 768 } }],
    ["dark", "rgb(14, 16, 21)", phone],
  ])("every page is legible in %s mode, fits the screen and loads nothing", async (colorScheme, background, device) => {
    const { page, visit, complaints, origin } = await open({ client: shopClient }, { colorScheme, ...device });
    const requested = new Set();
    page.on("request", (request) => requested.add(request.url()));
    for (const path of everyPage) {
      expect((await visit(path)).status(), path).toBe(200);
      expect(await overflow(page), path).toBeLessThanOrEqual(0);
      expect(await page.evaluate(faintTexts), path).toEqual([]);
    }
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(background);
    expect([...requested].filter((url) => !everyPage.includes(url.replace(origin, "")))).toEqual([]);
    expect(complaints).toEqual([]);
  });

  test("read-only mode offers nothing that would change anything", async () => {
    const { page, visit, complaints } = await open({ client: shopClient, readOnly: true });
    await page.getByText("Read-only").waitFor();
    for (const path of everyPage) {
      await visit(path);
      expect(await page.locator("[data-action], [type=checkbox]").count(), path).toBe(0);
    }
    expect(complaints).toEqual([]);
  });

  test.skipIf(setting.base)(
    "the token leaves the address, can be pasted in without losing a link's filter, and signs out",
    async () => {
      const { page, visit, origin } = await open({ client: newClient(), token: "open-sesame" });
      expect(page.url()).toBe(`${origin}/`);
      expect(await page.evaluate(() => document.cookie)).toBe("");
      await page.context().clearCookies();
      await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
      await page.getByRole("alert").getByText("sign in again").waitFor();

      expect((await visit("/jobs?queue=mail")).status()).toBe(401);
      for (const [token, text] of [
        ["wrong", "That token is wrong."],
        [" open-sesame ", "No jobs match these filters."],
      ]) {
        await page.getByLabel("Token").fill(token);
        await page.keyboard.press("Enter");
        await page.getByText(text).waitFor();
      }
      expect(page.url()).toBe(`${origin}/jobs?queue=mail`);
      await button(page, "Sign out").click();
      await page.getByLabel("Token").waitFor();
      expect((await visit("/jobs")).status()).toBe(401);
    },
  );

  test("jobs can be found, selected and cancelled by keyboard alone", async () => {
    const client = newClient();
    const [first, second] = await enqueue(client, 2, { queue: "mail" });
    await enqueue(client, 1);
    const { page, complaints } = await open({ client });
    await tabTo(page, "Jobs");
    await page.keyboard.press("Enter");
    await page.waitForURL("**/jobs");
    await tabTo(page, "Skip to content");
    await page.keyboard.press("Enter");
    await tabTo(page, "Cancelled 0");
    for (const _field of ["Payload has", "Queue"]) await page.keyboard.press("Tab");
    await page.keyboard.type("mail\n");
    await page.waitForURL(/queue=mail/);
    await tabTo(page, `Select job ${second}`);
    await page.keyboard.press("Space");
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.press("Enter");
    await page.getByRole("dialog", { name: "Cancel 1 job?" }).waitFor();
    // A busy browser may take the next key before it says that the dialog has closed.
    await page.evaluate(() => addEventListener("close", (event) => event.stopPropagation(), { capture: true }));
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "hidden" });
    expect(await focused(page)).toBe("Cancel");
    expect(await client.jobs.count({ state: "cancelled" })).toBe(0);

    await page.keyboard.press("Enter");
    // The question waits for a count from the server. A Tab before then would move the focus on the page behind it.
    await page.getByRole("dialog").waitFor();
    await tabTo(page, "Yes, cancel");
    await page.keyboard.press("Enter");
    await toast(page, "Cancelled 1 job.");
    expect((await client.jobs.list({ ids: [first, second] })).map(({ state }) => state)).toEqual([
      "ready",
      "cancelled",
    ]);
    expect(await page.evaluate(() => document.activeElement.id)).toBe("main");
    expect(complaints).toEqual([]);
  });

  test("an action on all matching jobs shows its count, and reaches every page and no other job", async () => {
    const client = newClient();
    await enqueue(client, 60, { queue: "a&b " });
    const [spared] = await enqueue(client, 1, { queue: "a&b" });
    const { page, visit } = await open({ client }, { path: "/jobs?queue=a%26b+", ...phone });
    await page.getByLabel("This page").tap();
    await button(page, "Hold").tap();
    await toast(page, "Held 25 jobs.");
    await page.getByLabel("All 60 matching").tap();
    await button(page, "Destroy").tap();
    await page.getByRole("dialog", { name: "Destroy 60 matching jobs?" }).waitFor();
    await button(page, "Yes, destroy").tap();
    await toast(page, "Destroyed 60 jobs.");
    expect((await client.jobs.list()).map(({ id }) => id)).toEqual([spared]);

    await visit(`/jobs/${spared}`);
    await button(page, `Destroy job ${spared}`).tap();
    await button(page, "Yes, destroy").tap();
    await page.waitForURL("**/jobs");
    await toast(page, "Destroyed 1 job.");
  });

  test("a limit is set by its form, and a refusal keeps what was typed", async () => {
    const client = newClient();
    const { page } = await open({ client }, { path: "/keys" });
    await page.getByLabel("Jobs at once").fill("3");
    await button(page, "Set limit").click();
    await toast(page, "Invalid key: must not be empty");
    await page.getByLabel("Concurrency key").fill("tenant:7");
    await button(page, "Set limit").click();
    await page.getByRole("link", { name: "tenant:7" }).waitFor();
    expect(await client.limits.list()).toEqual([{ key: "tenant:7", limit: 3 }]);
  });

  test("live updates keep typed text, focus and ticks", async () => {
    const client = newClient();
    const [first] = await enqueue(client, 1);
    const { page, complaints } = await open({ client }, { path: "/jobs" });
    const counted = (n) => page.getByRole("link", { name: `All ${n}`, exact: true }).waitFor();
    const rows = () => page.locator("tbody tr").count();

    await page.getByLabel("Name").pressSequentially("reort");
    for (let i = 0; i < 3; i++) await page.keyboard.press("ArrowLeft");
    await enqueue(client, 1);
    await counted(2);
    await page.keyboard.type("p");
    expect(await page.getByLabel("Name").inputValue()).toBe("report");

    await tabTo(page, `Select job ${first}`);
    await enqueue(client, 30);
    await hurry(page);
    await counted(32);
    expect(await focused(page)).toBe(`Select job ${first}`);
    expect(await rows()).toBe(26);

    await page.keyboard.press("Space");
    await enqueue(client, 8);
    await hurry(page);
    await page.getByLabel("All 40 matching").waitFor();
    await client.jobs.destroy({ all: true });
    await hurry(page);
    await counted(0);
    expect([await rows(), await page.getByLabel(`Select job ${first}`, { exact: true }).isChecked()]).toEqual([
      26,
      true,
    ]);

    await page.keyboard.press("Space");
    await page.getByLabel("Name").focus();
    await hurry(page);
    await page.getByText("No jobs.").waitFor();
    expect(await rows()).toBe(0);
    expect(complaints).toEqual([]);
  });

  test("live updates keep selected text and open details, can be paused, and say when they fail", async () => {
    const client = newClient();
    const failing = defineJob({ name: "failing", maxAttempts: 1, run: () => Promise.reject(new Error("No luck")) });
    const { id } = await client.enqueue(failing, "copy me");
    const worker = await client.startWorker({ jobs: [failing] });
    await worker.idle();
    await worker.stop();
    const { page, server } = await open({ client }, { path: `/jobs/${id}` });
    const state = () => page.locator("h1 .badge").textContent();
    await page.getByText("Stack trace").click();
    await page.locator("h1").selectText();
    await client.jobs.retry({ ids: [id] });
    await hurry(page);
    await button(page, "Paused: text selected").waitFor();
    expect(await page.evaluate(() => String(getSelection()))).toMatch(/failing #\d+ Failed/);

    await page.evaluate(() => getSelection().empty());
    await hurry(page);
    await page.getByText("Why it waits").waitFor();
    expect([await state(), await page.locator("details").getAttribute("open")]).toEqual(["Ready", ""]);

    await button(page, "Live").click();
    await page.reload();
    await server.close();
    await button(page, "Paused").click();
    await page.getByRole("alert").getByText("The server does not answer.").waitFor();
    expect(await state()).toBe("Ready");
  });

  test("names, keys, payloads and errors stay text on every page, also after a live update", async () => {
    const text = `"'></title></pre></script><img src=x onerror=alert(1)>&amp;${"W".repeat(150)}`;
    const client = newClient();
    const job = defineJob({
      name: text,
      queue: text,
      strand: text,
      maxAttempts: 1,
      async run(_, ctx) {
        await ctx.progress({ [text]: text });
        throw Object.assign(new Error(text), { name: text, stack: text });
      },
    });
    const pipeline = definePipeline(text)
      .start(job)
      .divert({ routes: { [text]: job } });
    const { id } = await client.enqueue(job, { [text]: text, isEscaped: true });
    const run = await client.pipelines.start(pipeline, text);
    await client.startWorker({ jobs: [job], pipelines: [pipeline] });
    await client.pipelines.wait(run.id);
    await client.queues.pause(text);
    const waiting = await client.enqueue(job, text, { concurrency: { key: text, performLimit: 1 } });
    await client.enqueue(job, text, { fairness: { key: text } });
    await client.limits.set(text, 0);
    await client.locks.tryAcquire(text, { owner: text, ttl: "1h" });
    await client.schedules.set({ name: text, cron: "0 0 29 2 *", job, payload: text });

    const { page, visit, complaints } = await open({ client }, phone);
    const filtered = `/jobs?name=${encodeURIComponent(text)}`;
    for (const path of [filtered, `/jobs/${id}`, `/jobs/${waiting.id}`, `/pipelines/${run.id}`, ...sections]) {
      await visit(path);
      expect(await page.locator("main").textContent(), path).toContain(text);
      expect(await page.locator("img, main script").count(), path).toBe(0);
      expect(await overflow(page), path).toBeLessThanOrEqual(0);
    }
    await client.locks.tryAcquire(`2${text}`, { ttl: "1h" });
    await button(page, `Release the lock “${text}”`).click();
    expect(await page.locator("#question").textContent()).toBe(`Release the lock “${text}”?`);
    await button(page, "Yes, release").click();
    await toast(page, `Released the lock “${text}”.`);
    expect(await page.locator("td.main").textContent()).toBe(`2${text}`);
    expect(await page.locator("img").count()).toBe(0);
    expect(complaints).toEqual([]);
  });

  test("the content security policy stops markup that got in anyway", async () => {
    const { page } = await open({ client: newClient() });
    await page.evaluate(() => {
      window.stopped = new Set();
      addEventListener("securitypolicyviolation", (event) => stopped.add(event.effectiveDirective));
      const markup = `<script>window.ran = true</script><img src="/x"><style>body { display: none }</style>`;
      document.body.append(document.createRange().createContextualFragment(markup));
    });
    await expect
      .poll(() => page.evaluate(() => [...stopped].sort()), { timeout: 30_000 })
      .toEqual(["img-src", "script-src-elem", "style-src-elem"]);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
  });

  test("mounted under a path it acts and updates, and the application's lax CORS lets no other origin act", async () => {
    const client = newClient();
    const [id] = await enqueue(client, 1);
    const cors = (request, response, next) => {
      response.set({ "access-control-allow-origin": "*", "access-control-allow-headers": "*" });
      return request.method === "OPTIONS" ? response.end() : next();
    };
    const dashboard = createDashboard({ client, authorize: () => true });
    const mount = `${await listen(express().use(cors, express.urlencoded()).use("/admin/jobs", dashboard.node))}/admin/jobs`;
    const { page } = await open({ client });
    await page.goto(await listen((_, response) => response.end("Another site")));
    const send = ([to, init]) => fetch(to, init).then((response) => response.status);
    expect(await page.evaluate(send, [`${mount}/actions/jobs/hold?ids=${id}`, action])).toBe(403);

    await page.goto(mount);
    await page.getByRole("link", { name: "Ready 1" }).click();
    await page.getByRole("link", { name: `report #${id}` }).click();
    await button(page, `Hold job ${id}`).click();
    await page.getByText("It is held").waitFor();
  });

  test("a page on another port, which shares the cookie, cannot act", async () => {
    const client = newClient();
    const { page, origin } = await open({ client });
    const url = `${origin}/actions/queues/pause?queue=mail`;
    const other = await listen((_, response) => {
      response.setHeader("content-type", "text/html").end(`<form method="post" action="${url}"><button>Go</button>`);
    });
    await page.goto(other);
    for (const mode of ["cors", "no-cors"]) {
      await page.evaluate(
        ([to, init]) => fetch(to, init).catch(() => {}),
        [url, { ...action, mode, credentials: "include" }],
      );
    }
    await button(page, "Go").click();
    await page.getByText("the request did not come from the dashboard").waitFor();
    expect(await client.queues.stats()).toEqual([]);
  });
});
