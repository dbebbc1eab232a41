import { defineJob } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";

const job = defineJob({ name: "tick", keepCompleted: true, run() {} });
const minute = 60_000;
const utc = (text) => new Date(`${text}Z`);
const short = (date) => date.toISOString().slice(5, 16);

async function scheduled(from, schedule) {
  const { client, clock, drain } = createTestClient({ now: utc(from) });
  const set = (changes) => client.schedules.set({ name: "schedule", job, ...schedule, ...changes });
  await set();
  return {
    client,
    clock,
    set,
    /** Changes the stored row, as a process with other rules might have written it. */
    async rewrite(changes, specChanges = {}) {
      const [row] = await client.backend.schedules.list({});
      const spec = JSON.stringify({ ...JSON.parse(row.spec), ...specChanges });
      await client.backend.schedules.save({ ...row, spec, ...changes }, row.revision, []);
    },
    /** A worker looks at that moment. Gives every slot that has fired so far. */
    async lookAt(moment) {
      clock.set(typeof moment === "string" ? utc(moment) : moment);
      await drain({ jobs: [job] });
      return (await client.jobs.list({}, { limit: 1000 })).map(({ runAt }) => short(runAt));
    },
  };
}

// The zone, an expression, the span, and its slots in UTC.
const changes = [
  ["America/New_York", "30 2 * * *", "2026-03-07T00:00", 72, ["03-07T07:30", "03-08T07:30", "03-09T06:30"]],
  ["America/New_York", "30 1 * * *", "2026-03-07T00:00", 72, ["03-07T06:30", "03-08T06:30", "03-09T05:30"]],
  ["America/New_York", "30 2 * * *", "2026-10-31T00:00", 72, ["10-31T06:30", "11-01T07:30", "11-02T07:30"]],
  ["America/New_York", "30 1 * * *", "2026-10-31T00:00", 72, ["10-31T05:30", "11-01T05:30", "11-02T06:30"]],
  ["Europe/Paris", "30 2 * * *", "2026-03-28T00:00", 72, ["03-28T01:30", "03-29T01:30", "03-30T00:30"]],
  ["Europe/Paris", "30 2 * * *", "2026-10-24T00:00", 72, ["10-24T00:30", "10-25T00:30", "10-26T01:30"]],
  ["Europe/Paris", "0 2,3 * * *", "2026-03-28T12:00", 24, ["03-29T01:00"]],
  ["Europe/Paris", "0 2,3 * * *", "2026-10-24T12:00", 24, ["10-25T00:00", "10-25T02:00"]],
  ["Europe/Paris", "15,45 2 * * *", "2026-03-28T12:00", 24, ["03-29T01:15", "03-29T01:45"]],
  ["Europe/Paris", "0 * * * *", "2026-03-28T23:30", 3, ["03-29T00:00", "03-29T01:00", "03-29T02:00"]],
  ["Europe/Paris", "0 * * * *", "2026-10-24T23:30", 3, ["10-25T00:00", "10-25T01:00", "10-25T02:00"]],
  [
    "Europe/Paris",
    "*/30 0-5 * * *",
    "2026-10-25T00:10",
    2,
    ["10-25T00:30", "10-25T01:00", "10-25T01:30", "10-25T02:00"],
  ],
  [
    "Europe/Paris",
    "*/30 0-5 * * *",
    "2026-03-29T00:10",
    2,
    ["03-29T00:30", "03-29T01:00", "03-29T01:30", "03-29T02:00"],
  ],
  ["America/Santiago", "@daily", "2026-09-05T00:00", 72, ["09-05T04:00", "09-06T04:00", "09-07T03:00"]],
  ["Australia/Lord_Howe", "15 2 * * *", "2026-10-02T00:00", 72, ["10-02T15:45", "10-03T15:45", "10-04T15:15"]],
  ["Australia/Lord_Howe", "45 1 * * *", "2026-04-03T00:00", 72, ["04-03T14:45", "04-04T14:45", "04-05T15:15"]],
  ["Asia/Kathmandu", "0 0 * * *", "2026-01-01T00:00", 24, ["01-01T18:15"]],
].map(([timezone, cron, from, hours, slots]) => ({ timezone, cron, from, hours, slots }));

describe.for(changes)("$cron in $timezone from $from", ({ timezone, cron, from, hours, slots }) => {
  const start = utc(from).getTime();
  const end = start + hours * 60 * minute;
  const times = slots.map((slot) => utc(`2026-${slot}`).getTime());

  test("fires each slot once for a worker that looks on time and at odd moments", async () => {
    const { lookAt } = await scheduled(from, { cron, timezone, catchUp: "none" });
    const around = times.flatMap((time) => [-20, 0, 10, 40, 60, 70].map((minutes) => time + minutes * minute));
    for (const moment of around.filter((time) => time > start && time < end).sort()) await lookAt(new Date(moment));
    expect(await lookAt(new Date(end))).toEqual(slots);
  });

  test("catches up on the same slots", async () => {
    const { lookAt } = await scheduled(from, { cron, timezone, catchUp: "all" });
    expect(await lookAt(new Date(end))).toEqual(slots);
  });

  test("has the same next slot whenever it is set", async () => {
    const { client, clock, set } = await scheduled(from, { cron, timezone });
    for (let now = start; now < times.at(-1); now += 25 * minute) {
      clock.set(new Date(now));
      await client.schedules.remove("schedule");
      await set();
      expect((await client.schedules.list())[0].nextAt).toEqual(new Date(times.find((time) => time > now)));
    }
  });
});

test("a slot months away is found across changes of the clocks", async () => {
  const { client } = await scheduled("2026-01-01T00:00", { cron: "0 9 1 7 *", timezone: "Europe/Paris" });
  expect((await client.schedules.list())[0].nextAt).toEqual(utc("2026-07-01T07:00"));
});

test("nothing fires early, and the job's delay counts from the slot", async () => {
  const { client, lookAt } = await scheduled("2026-01-01T00:00", { cron: "0 1 * * *", options: { delay: "5m" } });
  expect(await lookAt("2026-01-01T00:59:59.999")).toEqual([]);
  expect(await lookAt("2026-01-01T01:02")).toEqual(["01-01T01:05"]);
  expect(await client.schedules.list()).toMatchObject([
    { lastAt: utc("2026-01-01T01:00"), nextAt: utc("2026-01-02T01:00"), lastJobId: "1" },
  ]);
});

test("catchUp none fires a slot up to a minute late", async () => {
  const { lookAt } = await scheduled("2026-01-01T00:00", { cron: "@hourly", catchUp: "none" });
  expect(await lookAt("2026-01-01T01:01:00")).toEqual(["01-01T01:00"]);
  expect(await lookAt("2026-01-01T02:01:01")).toEqual(["01-01T01:00"]);
});

test("ten years of missed seconds give only the latest maxCatchUp", async () => {
  const { client, lookAt } = await scheduled("2026-01-01T00:00", {
    cron: "* * * * * *",
    catchUp: "all",
    maxCatchUp: 3,
  });
  await lookAt("2036-01-01T00:00:30");
  expect((await client.jobs.list()).map(({ runAt }) => runAt)).toEqual(
    [28, 29, 30].map((second) => utc(`2036-01-01T00:00:${second}`)),
  );
});

test("a replaced schedule fires only its new expression, and a removed one nothing", async () => {
  const { client, clock, set, lookAt } = await scheduled("2026-01-01T00:00", { cron: "0 1 * * *", catchUp: "all" });
  clock.advance("90m");
  await set({ cron: "0 2 * * *" });
  expect(await lookAt("2026-01-02T12:00")).toEqual(["01-01T02:00", "01-02T02:00"]);
  await client.schedules.remove("schedule");
  expect(await lookAt("2026-01-05T00:00")).toHaveLength(2);
});

test("declaring a schedule again, as each deploy does, neither repeats a slot nor loses one", async () => {
  const { clock, set, lookAt } = await scheduled("2026-01-01T00:00", { cron: "@hourly" });
  await lookAt("2026-01-01T01:00");
  await set();
  clock.advance("61m");
  await set();
  expect(await lookAt("2026-01-01T02:02")).toEqual(["01-01T01:00", "01-01T02:00"]);
});

test("every process reads an H as the same time", async () => {
  const next = async () =>
    (await (await scheduled("2026-01-01T00:00", { cron: "H H * * *" })).client.schedules.list())[0];
  expect(await next()).toEqual(await next());
});

test.for([
  [{ cron: "" }, "cron: expected five fields"],
  [{ cron: "0 2 * *" }, "cron: expected five fields"],
  [{ cron: "0 0 0 * * * 2026" }, "cron: expected five fields"],
  [{ cron: "61 * * * *" }, /cron: .*61/],
  [{ cron: "*/0 * * * *" }, "Invalid cron: "],
  [{ cron: "@sometimes" }, "Invalid cron: "],
  [{ cron: "0 0 31 2 *" }, "Invalid cron: "],
  [{ cron: "0 0 31 2,4 *" }, "Invalid cron: "],
  [{ timezone: "Mars/Olympus" }, 'timezone: "Mars/Olympus" is not an IANA time zone'],
  [{ cron: "0 0 30 2 *" }, "never comes"],
  [{ cron: "*/90 * * * *" }, '"*/90" in the minute field cannot mean "every 90"'],
  [{ cron: "*/120 * * * * *" }, "in the second field"],
  [{ cron: "0 0/36 * * *" }, "in the hour field"],
  [{ cron: "0 0 */45 * *" }, "in the day of the month field"],
  [{ cron: "0 0 1 */18 *" }, "in the month field"],
  [{ cron: "0 0 * * */14" }, "in the day of the week field"],
  [{ cron: "H/90 * * * *" }, "in the minute field"],
  [{ cron: "0 12 * * ? *" }, "Leave the year out"],
  [{ cron: "0 9 * * MON, WED" }, "no space beside its commas"],
  [{ cron: "0 24 * * *" }, '"24" is not a valid hour: expected 0 to 23'],
  [{ cron: "0 9 * * FUN" }, '"FUN" is not a valid day of the week'],
  [{ cron: "CRON_TZ=Europe/Paris 0 9 * * *" }, "give the zone as `timezone`"],
  [{ cron: "@reboot" }, '"@reboot" is not one of @yearly'],
  [{ timezone: "BST" }, '(Node.js reads it as Asia/Dhaka). Did you mean "Europe/London"?'],
  [{ timezone: "ist" }, 'Did you mean "Asia/Kolkata" or "Europe/Dublin" or "Asia/Jerusalem"?'],
  [{ timezone: "PST" }, 'Did you mean "America/Los_Angeles"?'],
  [{ timezone: "CEST" }, 'Did you mean "Europe/Paris"?'],
  [{ timezone: "GMT+1" }, 'Did you mean "Etc/GMT-1"?'],
  [{ timezone: "-05:00" }, 'Did you mean "Etc/GMT+5"?'],
  [{ timezone: "+05:30" }, "is not an IANA time zone"],
  [{ timezone: "SystemV/EST5" }, "is not an IANA time zone"],
  [{ timezone: " Europe/Paris " }, 'Did you mean "Europe/Paris"?'],
  [{ timezone: "New York" }, 'Did you mean "America/New_York"?'],
  [{ timezone: "" }, "timezone:"],
  [{ catchUp: "some" }, "catchUp:"],
  [{ maxCatchUp: 1001 }, "maxCatchUp:"],
  [{ options: { runAt: new Date(0) } }, "options.runAt: there is no such option"],
  [{ job: defineJob({ name: "typed", schema: z.number() }), payload: "1" }, "payload: expected number"],
])("%j is refused when set, and the old schedule stays", async ([change, message]) => {
  const { client, set } = await scheduled("2026-01-01T00:00", { cron: "@daily" });
  const before = await client.schedules.list();
  await expect(set(change)).rejects.toThrow(message);
  expect(await client.schedules.list()).toEqual(before);
});

test.for("UTC utc EST CET GMT Etc/GMT+1 Asia/Kolkata US/Eastern europe/paris EST5EDT Japan GB".split(" "))(
  "the zone %s is taken",
  async (timezone) => {
    const { client } = await scheduled("2026-01-01T00:00", { cron: "@daily", timezone });
    const [listed] = await client.schedules.list();
    expect([listed.timezone, listed.warnings]).toEqual([timezone, undefined]);
  },
);

test.for([
  ["0 9 * * SAT-SUN", "0 9 * * 6,0"],
  ["0 9 * * mon-sun", "0 9 * * *"],
  ["0 9 * * FRI-MON", "0 9 * * 0,1,5,6"],
  ["0 9 * * 0,7", "0 9 * * 0"],
  ["0 9 * * 1-5,3", "0 9 * * 1-5"],
  ["0 9 * * Tuesday,THURS", "0 9 * * 2,4"],
  ["0 22-2/2 * * *", "0 0,2,22 * * *"],
  ["0 0 L December-JAN *", "0 0 L 1,12 *"],
  ["0 23-0 * * FRIL", "0 0,23 * * 5L"],
  ["*/60 9 * * *", "0 9 * * *"],
  ["0 */24 * * *", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@WEEKLY", "0 0 * * 0"],
])("%s fires as %s does, and is listed as it was written", async ([cron, plain]) => {
  const [given, model] = await Promise.all(
    [cron, plain].map((text) => scheduled("2026-01-01T00:00", { cron: text, catchUp: "all" })),
  );
  const slots = await model.lookAt("2026-03-01T00:00");
  expect(slots).not.toEqual([]);
  expect(await given.lookAt("2026-03-01T00:00")).toEqual(slots);
  expect((await given.client.schedules.list())[0].cron).toBe(cron);
});

test.for([
  [{ timezone: "BST" }, "01-01T03:00"],
  [{ cron: "*/90 9 * * *" }, "01-01T09:00"],
])("a schedule already stored with %j still fires and can be declared again, with a warning", async ([old, slot]) => {
  const { client, set, rewrite, lookAt } = await scheduled("2026-01-01T00:00", { cron: "0 9 * * *" });
  await rewrite({ nextAt: +utc(`2026-${slot}`) }, old);
  await set(old);
  await set({ ...old, payload: "new" });
  expect(await lookAt("2026-01-01T12:00")).toEqual([slot]);
  expect((await client.schedules.list())[0].warnings).toEqual([expect.stringContaining(Object.keys(old)[0])]);
  await expect(set({ ...old, name: "another" })).rejects.toThrow("Invalid");
});

describe.for(["none", "last", "all"])("with catchUp %s, a slot stored under other rules for the zone", (catchUp) => {
  test.for(["16:00", "18:00"])("fires once, at its stored %s and not at 17:00", async (time) => {
    const timing = { cron: "0 9 * * *", timezone: "America/Los_Angeles", catchUp };
    const { rewrite, lookAt } = await scheduled("2026-01-01T00:00", timing);
    await rewrite({ nextAt: +utc(`2026-01-01T${time}`) });
    for (const hour of [15, 16, 17, 18, 19]) await lookAt(`2026-01-01T${hour}:00`);
    expect(await lookAt("2026-01-02T17:00")).toEqual([`01-01T${time}`, "01-02T17:00"]);
  });
});
