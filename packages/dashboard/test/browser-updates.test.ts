import { defineJob } from "@strandwork/core";
import { describe, expect, test } from "vitest";
import { executablePath, oneSetting, useBrowser } from "./support/browser.js";
import { action } from "./support/dashboard.js";

const report = defineJob({ name: "report" });
const enqueue = async (client, length, options = {}) =>
  (await client.enqueueMany(Array.from({ length }, () => ({ job: report, options })))).map(({ id }) => id);
const box = (page, id) => page.getByLabel(`Select job ${id}`, { exact: true });
const field = (page, name) => page.locator(`[name=${name}]`);
const rowKeys = (page) => page.locator("tbody tr").evaluateAll((rows) => rows.map((row) => row.dataset.key));
const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);

async function update({ page, origin }) {
  await page.request.fetch(`${origin}/actions/queues/resume?queue=none`, action);
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
}

describe.runIf(executablePath).each(oneSetting)("a live update in Chromium, $title", (setting) => {
  const { open, newClient } = useBrowser(setting);

  test("keeps what was typed or chosen in fields without the focus, also when a field appears among them", async () => {
    const client = newClient();
    const opened = await open({ client }, { path: "/jobs?queue=mail" });
    const { page, complaints } = opened;
    await field(page, "queue").fill("other");
    await field(page, "name").fill("rep");
    await field(page, "when").selectOption("due");
    await field(page, "sort").selectOption("runAt");
    await field(page, "search").focus();
    await enqueue(client, 1, { queue: "mail", fairness: { key: "acme" } });
    await update(opened);
    await field(page, "fairnessKey").waitFor();
    const values = ["queue", "name", "fairnessKey", "when", "sort"].map((name) => field(page, name).inputValue());
    expect(await Promise.all(values)).toEqual(["other", "rep", "", "due", "runAt"]);
    expect(complaints).toEqual([]);
  });

  test("keeps a number that is only half typed", async () => {
    const client = newClient();
    const opened = await open({ client }, { path: "/keys" });
    await field(opened.page, "limit").pressSequentially("1e");
    await client.limits.set("other", 1);
    await update(opened);
    await opened.page.getByRole("link", { name: "other" }).waitFor();
    await opened.page.keyboard.type("2");
    expect(await field(opened.page, "limit").inputValue()).toBe("1e2");
  });

  test("shows the filter in force in a field that was left alone", async () => {
    const client = newClient();
    const opened = await open({ client }, { path: "/jobs?queue=mail+" });
    await enqueue(client, 1, { queue: "mail" });
    await update(opened);
    await expect.poll(() => field(opened.page, "queue").inputValue(), { timeout: 30_000 }).toBe("mail");
    await enqueue(client, 1, { queue: "mail " });
    await update(opened);
    await expect.poll(() => field(opened.page, "queue").inputValue(), { timeout: 30_000 }).toBe("mail ");
  });

  test("leaves the row that is kept for the focus in its place, until the focus moves on", async () => {
    const client = newClient();
    const [first, second, third] = await enqueue(client, 3);
    const opened = await open({ client }, { path: "/jobs" });
    const { page, complaints } = opened;
    await box(page, second).focus();
    await client.jobs.destroy({ ids: [second] });
    const [fourth] = await enqueue(client, 1);
    await update(opened);
    await box(page, fourth).waitFor();
    expect(await rowKeys(page)).toEqual([fourth, third, second, first]);
    expect(await hasFocus(box(page, second))).toBe(true);

    await box(page, first).focus();
    await update(opened);
    await box(page, second).waitFor({ state: "detached" });
    expect(await hasFocus(box(page, first))).toBe(true);
    expect(complaints).toEqual([]);
  });

  test("keeps the focus in a row that moves, in a browser that has no moveBefore", async () => {
    const client = newClient();
    const ids = [];
    for (const delay of ["1h", "2h", "3h"]) ids.push(...(await enqueue(client, 1, { delay })));
    const opened = await open({ client }, { path: "/jobs?sort=runAt" });
    const { page } = opened;
    await page.evaluate(() => delete Element.prototype.moveBefore);
    const [moving, ...others] = ids;
    const link = page.getByRole("link", { name: `report #${moving}`, exact: true });
    await link.focus();
    for (const [hours, order] of [
      [4, [...others, moving]],
      [0.5, ids],
    ]) {
      await client.jobs.update(moving, { runAt: new Date(Date.now() + hours * 3_600_000) });
      await update(opened);
      await expect.poll(() => rowKeys(page), { timeout: 30_000 }).toEqual(order);
      expect(await hasFocus(link)).toBe(true);
    }
  });
});
