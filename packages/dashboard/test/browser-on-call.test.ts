import { defineJob, definePipeline } from "@strandwork/core";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { executablePath, settings, useBrowser } from "./support/browser.js";

const receipt = defineJob({
  name: "receipt",
  schema: z.object({ orderId: z.number(), to: z.string(), at: z.date() }),
  strand: ({ orderId }) => `order:${orderId}`,
  maxAttempts: 1,
  keepCompleted: true,
  run({ to }, ctx) {
    ctx.log(`<img src=x> Sending to ${to}`);
    if (!to.includes("@")) throw new Error("No address");
  },
});
const button = (page, name) => page.getByRole("button", { name, exact: true });
const toast = (page, text) => page.getByRole("status").getByText(text).waitFor();

describe.runIf(executablePath).each(settings)("in Chromium, $title", (setting) => {
  const { open, newClient } = useBrowser(setting);

  test("a job that is stuck in its undo is cancelled with force, once that is confirmed", async () => {
    const client = newClient();
    const undo = () => Promise.reject(new Error("The bank is closed"));
    const job = defineJob({
      name: "checkout",
      backoff: "1h",
      run: (_, ctx) => ctx.step("charge", () => 1, { undo }).then(() => ctx.sleep("wait", "1d")),
    });
    const { id } = await client.enqueue(job);
    await client.drain({ jobs: [job] });
    await client.jobs.cancel({ ids: [id] });
    await client.drain({ jobs: [job] });
    const { page } = await open({ client }, { path: `/jobs/${id}` });
    await button(page, `Force cancel job ${id}`).click();
    await page.getByRole("dialog").getByText("no more cleanup or undos").waitFor();
    expect(await client.jobs.get(id)).toMatchObject({ unwinding: "cancelled" });
    await page.getByRole("dialog").getByRole("button", { name: "Force cancel" }).click();
    await button(page, `Retry undo job ${id}`).waitFor();
    expect(await client.jobs.get(id)).toMatchObject({ state: "cancelled", undo: "unfinished" });
  });

  test("a customer's failed job is found, its log is read, and its payload is mended", async () => {
    const client = newClient();
    const at = new Date(5);
    await client.enqueue(receipt, { orderId: 47110, to: "a@example.com", at });
    const { id } = await client.enqueue(receipt, { orderId: 4711, to: "b.example.com", at });
    await client.drain({ jobs: [receipt] });
    const { page } = await open({ client }, { path: "/jobs" });
    await page.getByLabel("Payload has").fill(' {"orderId": 4711} ');
    await page.keyboard.press("Enter");
    await page.waitForURL(/search=/);
    await page.getByRole("link", { name: /^receipt #/ }).click();
    await page.getByText("<img src=x> Sending to b.example.com").waitFor();
    await page.getByRole("link", { name: "Edit" }).click();

    const box = page.getByLabel("Payload, as JSON");
    const text = await box.inputValue();
    await box.fill(text.replace("4711", "4712"));
    await button(page, "Save").click();
    await toast(page, "would change the job's strand");
    await box.fill(text.replace("b.example", "b@example"));
    await page.getByLabel("Priority").fill("-1");
    await button(page, "Save").click();
    await page.getByText("Updated by hand: payload, priority").waitFor();
    expect(await client.jobs.get(id)).toMatchObject({ priority: -1, payload: { to: "b@example.com", at } });
  });

  test("an action on all that a search matches reaches every page", async () => {
    const client = newClient();
    const job = defineJob({ name: "report" });
    await client.enqueueMany(
      Array.from({ length: 90 }, (_, i) => ({ job, payload: { tenant: i % 3 ? "a" : "50%_" } })),
    );
    const { page } = await open({ client }, { path: `/jobs?search=${encodeURIComponent("%_")}` });
    await page.getByLabel("All matching").check();
    await button(page, "Hold").click();
    await page.getByRole("dialog", { name: "Hold 30 matching jobs?" }).getByText("Payload has: “%_”").waitFor();
    await button(page, "Yes, hold").click();
    await toast(page, "Held 30 jobs.");
    expect(await client.jobs.count({ state: "held", payload: { tenant: "50%_" } })).toBe(30);
  });

  test("a schedule is paused, run by hand and resumed", async () => {
    const client = newClient();
    const job = defineJob({ name: "report" });
    await client.schedules.set({ name: "a/b?", cron: "30 2 1 7 *", timezone: "Asia/Tokyo", job });
    const { page } = await open({ client }, { path: "/schedules" });
    await page.getByText(/-07-01 02:30:00/).waitFor();
    await page.getByRole("link", { name: "a/b?" }).click();
    for (const [verb, text] of [
      ["Pause", "Paused the schedule"],
      ["Run now", "Enqueued job"],
    ]) {
      await button(page, `${verb} the schedule “a/b?”`).click();
      await button(page, `Yes, ${verb.toLowerCase()}`).click();
      await toast(page, text);
    }
    await page.getByText("by hand").waitFor();
    await button(page, "Resume the schedule “a/b?”").click();
    await toast(page, "Resumed the schedule");
    expect(await client.schedules.get("a/b?")).toMatchObject({ paused: false, runs: [{ state: "ready" }] });
  });

  test("every step of a wide pipeline is within a phone's screen", async () => {
    const client = newClient();
    const step = (name) => defineJob({ name });
    const wide = definePipeline("wide")
      .start(step("first"))
      .divide(Array.from({ length: 12 }, (_, i) => step(`branch-${i}`)))
      .combine(step("last"));
    const { id } = await client.pipelines.start(wide, 0);
    const { page } = await open({ client }, { path: `/pipelines/${id}`, viewport: { width: 360, height: 740 } });
    const edges = await page
      .locator(".step")
      .evaluateAll((steps) => steps.map((one) => one.getBoundingClientRect().right));
    expect([edges.length, edges.filter((right) => right > 360)]).toEqual([14, []]);
  });
});
