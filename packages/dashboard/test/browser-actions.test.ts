import { defineJob } from "@strandwork/core";
import { describe, expect, test } from "vitest";
import { executablePath, oneSetting, useBrowser } from "./support/browser.js";
import { action } from "./support/dashboard.js";

async function enqueue(client, length, name = "report", options = {}) {
  const job = defineJob({ name });
  return (await client.enqueueMany(Array.from({ length }, () => ({ job, options })))).map(({ id }) => id);
}
const idsIn = async (client, filter = {}) => (await client.jobs.list(filter, { limit: 1000 })).map(({ id }) => id);
const button = (page, name) => page.getByRole("button", { name, exact: true });
const box = (page, id) => page.getByLabel(`Select job ${id}`, { exact: true });
const question = (page, name) => page.getByRole("dialog", { name, exact: true }).innerText();
const forget = (origin, page) => page.request.fetch(`${origin}/actions/queues/resume?queue=none`, action);

async function result(page) {
  const toast = page.locator("#toast:not(.running):not(:empty)");
  return { text: await toast.textContent(), success: (await toast.getAttribute("class")) === "completed" };
}

async function update({ page, origin }) {
  await forget(origin, page);
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
}

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

describe.runIf(executablePath).each(oneSetting)("in Chromium, $title", (setting) => {
  const { open, newClient } = useBrowser(setting);

  test.each(["back", "forward", "reload"])("no tick lands on another job after %s", async (way) => {
    const client = newClient();
    const ids = await enqueue(client, 30);
    const { page, origin, visit } = await open({ client }, { path: "/locks" });
    await visit("/jobs");
    for (const id of ids.slice(-3)) await box(page, id).check();
    if (way === "back") await visit(`/jobs/${ids[0]}`);
    if (way === "forward") await page.goBack();
    const newer = await enqueue(client, 5);
    await forget(origin, page);
    await { back: () => page.goBack(), forward: () => page.goForward(), reload: () => page.reload() }[way]();
    await box(page, newer[4]).waitFor();
    expect(await page.locator("input:checked").count()).toBe(0);
    expect(await button(page, "Destroy").isDisabled()).toBe(true);
  });

  test("the question names the ticked jobs as they are now, and those that it leaves out", async () => {
    const client = newClient();
    const [gone, held, ready, spared] = await enqueue(client, 4);
    const { page, complaints } = await open({ client }, { path: "/jobs?state=ready" });
    for (const id of [gone, held, ready]) await box(page, id).check();
    await client.jobs.destroy({ ids: [gone] });
    await client.jobs.hold({ ids: [held] });
    await button(page, "Destroy").click();
    const text = await question(page, "Destroy 2 jobs?");
    expect(text).toContain(`#${ready} report (ready)\n#${held} report (held)`);
    expect(text).toContain(`It leaves out 1 job. No longer stored (completed or destroyed): #${gone}.`);
    await button(page, "Yes, destroy").click();
    expect(await result(page)).toEqual({ text: expect.stringContaining("Destroyed 2 jobs. It did"), success: false });
    expect(await idsIn(client)).toEqual([spared]);
    expect(complaints).toEqual([]);
  });

  test("the question about all matching jobs states the filter in force, with a fresh count", async () => {
    const client = newClient();
    await enqueue(client, 30, "report", { queue: "mail" });
    await enqueue(client, 2, "invoice");
    const { page, visit } = await open({ client }, { path: "/jobs" });
    await button(page, "Live").click();
    await page.getByLabel("Name").fill("invoice");
    await page.getByLabel("All 32 matching").check();
    await enqueue(client, 3, "invoice");
    await button(page, "Destroy").click();
    expect(await question(page, "Destroy 35 matching jobs?")).toMatch(/No filter.*you have not pressed Filter/s);
    await button(page, "Go back").click();

    await visit("/jobs?state=ready&queue=mail");
    await page.getByLabel("All 30 matching").check();
    await button(page, "Hold").click();
    expect(await question(page, "Hold 30 matching jobs?")).toContain("State: Ready\nQueue: “mail”");
    expect(await client.jobs.count({ state: "ready" })).toBe(35);
  });

  test("jobs that come to match while the question is open are left alone, as are those that were retried", async () => {
    const client = newClient();
    const [older] = await enqueue(client, 1);
    const [retried, ...rest] = await enqueue(client, 700);
    await client.jobs.cancel({ ids: [retried, ...rest] });
    const { page } = await open({ client }, { path: "/jobs?state=cancelled" });
    await page.getByLabel("All 700 matching").check();
    await button(page, "Destroy").click();
    await question(page, "Destroy 700 matching jobs?");
    const [newer] = await enqueue(client, 1);
    await client.jobs.cancel({ ids: [older, newer] });
    await client.jobs.retry({ ids: [retried] });
    await button(page, "Yes, destroy").click();
    expect(await result(page)).toEqual({
      text: `Destroyed 699 jobs. It did not apply to 1 job. Ready now: #${retried}.`,
      success: false,
    });
    expect(await idsIn(client)).toEqual([older, retried, newer]);
  });

  test("ticked jobs are acted on although they have left the tab, and what did not apply says why", async () => {
    const client = newClient();
    const [due, cancelled, last] = await enqueue(client, 3, "report", { delay: "1h" });
    const { page } = await open({ client }, { path: "/jobs?state=scheduled" });
    for (const id of [due, cancelled]) await box(page, id).check();
    await client.jobs.runNow({ ids: [due] });
    await client.jobs.cancel({ ids: [cancelled] });
    await button(page, "Hold").click();
    expect(await result(page)).toEqual({
      text: `Held 1 job. It did not apply to 1 job. Cancelled now: #${cancelled}.`,
      success: false,
    });
    expect(await idsIn(client, { state: "held" })).toEqual([due]);

    await box(page, last).check();
    await client.jobs.runNow({ ids: [last] });
    await button(page, "Hold").click();
    await page.getByText("No scheduled jobs.").waitFor();
    expect(await result(page)).toEqual({ text: "Held 1 job.", success: true });
  });

  test("the second click of a double click does not reach the button that took the place of the first", async () => {
    const client = newClient();
    const [id] = await enqueue(client, 1);
    const { page } = await open({ client }, { path: `/jobs/${id}` });
    // The page's own timers stand still, so the second click comes in no time however slow the machine is.
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
    const sent = [];
    page.on("request", (request) => request.method() === "POST" && sent.push(new URL(request.url()).pathname));
    await page.mouse.click(...(await centreOf(button(page, `Hold job ${id}`))));
    expect(await result(page)).toEqual({ text: "Held 1 job.", success: true });
    await page.mouse.click(...(await centreOf(button(page, `Unhold job ${id}`))));
    await page.clock.runFor(1000);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await button(page, `Cancel job ${id}`).click();
    await question(page, `Cancel job ${id}?`);
    await page.mouse.click(...(await centreOf(button(page, "Yes, cancel"))));
    await button(page, "Go back").click();
    expect(sent).toEqual([`${setting.base}/actions/jobs/hold`]);
    expect((await client.jobs.get(id)).state).toBe("held");

    await button(page, `Unhold job ${id}`).click();
    await button(page, `Hold job ${id}`).waitFor();
  });

  test("a double click on Clear spares the limit whose row moves up", async () => {
    const client = newClient();
    for (const key of ["a", "b"]) await client.limits.set(key, 1);
    const { page } = await open({ client }, { path: "/keys" });
    await page.mouse.click(...(await centreOf(button(page, "Clear the limit of “a”"))));
    await result(page);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    expect(await result(page)).toEqual({ text: "Cleared the limit of “a”.", success: true });
    expect(await client.limits.list()).toEqual([{ key: "b", limit: 1 }]);
  });

  test("a button with the focus goes when what it acts on does, and the focus goes to no other button", async () => {
    const client = newClient();
    const first = await client.locks.tryAcquire("books", { owner: "first", ttl: "1h" });
    const opened = await open({ client }, { path: "/locks" });
    const { page } = opened;
    const release = button(page, "Release the lock “books”");
    await release.focus();
    await first.release();
    const second = await client.locks.tryAcquire("books", { owner: "second", ttl: "1h" });
    await update(opened);
    await page.getByText("second").waitFor();
    expect(await release.count()).toBe(1);
    expect(await page.evaluate(() => document.activeElement.tagName)).toBe("TD");

    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    expect(await question(page, "Release the lock “books”?")).toContain("Held by second");
    expect(await page.locator("#live").textContent()).toBe("Paused: question open");
    await second.release();
    const third = await client.locks.tryAcquire("books", { owner: "third", ttl: "1h" });
    await button(page, "Yes, release").click();
    expect(await result(page)).toEqual({ text: expect.stringContaining("has a new holder"), success: false });

    await client.locks.tryAcquire("other", { ttl: "1h" });
    await page.keyboard.press("Tab");
    await release.focus();
    expect(await third.release()).toBe(true);
    await update(opened);
    await page.getByText("other").waitFor();
    expect(await page.locator("tbody tr").count()).toBe(1);
  });

  test("a row that is kept for the focus in its box says that it is no longer on the page", async () => {
    const client = newClient();
    const [id] = await enqueue(client, 2);
    const opened = await open({ client }, { path: "/jobs" });
    await box(opened.page, id).focus();
    await client.jobs.destroy({ ids: [id] });
    await update(opened);
    const row = opened.page.locator(`tr.left[data-key="${id}"]`);
    expect(await row.innerText()).not.toContain("Ready");
    expect(await row.ariaSnapshot()).toContain("No longer on this page");
  });

  test("a job's page stays, and says why, when Destroy did not apply", async () => {
    const client = newClient();
    const [id] = await enqueue(client, 1);
    const { page } = await open({ client }, { path: `/jobs/${id}` });
    await button(page, `Destroy job ${id}`).click();
    const { promise, resolve } = deferred();
    await client.startWorker({ jobs: [defineJob({ name: "report", run: () => promise })] });
    await expect.poll(() => idsIn(client, { state: "running" })).toEqual([id]);
    await button(page, "Yes, destroy").click();
    const outcome = await result(page).finally(resolve);
    expect(outcome).toEqual({ text: expect.stringContaining(`Running now: #${id}.`), success: false });
    expect(new URL(page.url()).pathname).toBe(`${setting.base}/jobs/${id}`);
  });

  test("without JavaScript, the page says that actions do nothing, and its form does not seem to work", async () => {
    const client = newClient();
    const { page } = await open({ client }, { path: "/keys", javaScriptEnabled: false });
    expect(await page.locator("body").innerText()).toContain("its actions do nothing");
    await page.getByLabel("Concurrency key").fill("tenant");
    await page.getByLabel("Jobs at once").fill("0");
    await button(page, "Set limit").click();
    expect(await page.getByLabel("Concurrency key").inputValue()).toBe("tenant");
    expect(await client.limits.list()).toEqual([]);
  });
});

function deferred() {
  let resolve = null;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
