// Buttons and forms that change something.
import { $, $$ } from "./dom.js";
import { refresh } from "./live.js";
import { ask, type Tone, toast } from "./question.js";
import { allMatching, tickAll, ticked } from "./ticks.js";

type Query = Record<string, string>;
type Report = [text: string, tone: Tone];
type Outcome = { text: string; applied: boolean; why?: string };
type JobsOutcome = Outcome & { changed: number; skipped: number };
type Plan = { requests: Query[]; skipped?: number; why?: string };
type Question = Required<Plan> & { subject: string; details: string[] };
/** The data attributes of an `ActionButton`, and of a button in the `BulkBar`. */
type OneData = DOMStringMap & Record<"action" | "subject", string>;
type BulkData = DOMStringMap & Record<"action" | "done" | "askTicked" | "askMatching", string>;

let acting = false;
let requestsLeft = 0;

const jobsText = (n: number) => `${n.toLocaleString("en-US")} ${n === 1 ? "job" : "jobs"}`;

async function send<T>(method: string, path: string, query: Query, body?: string): Promise<T | { error: string }> {
  const url = new URL(path, location.href);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const doubt = method === "POST" ? " The action may still have been carried out." : "";
  try {
    const headers = { "x-strandwork": "action", accept: "application/json" };
    const response = await fetch(url, { method, headers, body, redirect: "manual" });
    const type = response.headers.get("content-type") ?? "";
    if (response.ok && type.startsWith("application/json")) return await response.json();
    if (type.startsWith("text/plain")) return { error: (await response.text()) || "Refused." };
    if ([0, 401, 403].includes(response.status)) return { error: "Reload the page to sign in again." };
    return { error: `The server answered ${response.status}.${doubt}` };
  } catch {
    return { error: `The server did not answer.${doubt}` };
  }
}

async function post(action: string, query: Query, body?: string): Promise<Report> {
  toast("Working…", "running");
  const outcome = await send<Outcome>("POST", action, query, body);
  if ("error" in outcome) return [outcome.error, "failed"];
  const { text, why, applied } = outcome;
  return [why ? `${text} ${why}` : text, applied ? "completed" : "blocked"];
}

async function postJobs({ action, done }: BulkData, { requests, skipped = 0, why = "" }: Plan): Promise<Report> {
  let changed = 0;
  requestsLeft = requests.length;
  for (const query of requests) {
    toast(changed ? `${done} ${jobsText(changed)} so far. Keep this page open.` : "Working…", "running");
    const outcome = await send<JobsOutcome>("POST", action, query);
    requestsLeft--;
    if ("error" in outcome) {
      requestsLeft = 0;
      return [(changed ? `${done} ${jobsText(changed)}. Then it stopped: ` : "") + outcome.error, "failed"];
    }
    changed += outcome.changed;
    skipped += outcome.skipped;
    if (outcome.why && why.length < 300) why = `${why} ${outcome.why}`.trim();
  }
  const rest = skipped ? ` It did not apply to ${jobsText(skipped)}.` : "";
  return [`${done} ${jobsText(changed)}.${rest} ${why}`.trim(), changed && !skipped ? "completed" : "blocked"];
}

function typedFilterWarning() {
  const typed = $$<HTMLInputElement>("#filters input").some((input) => input.value !== input.defaultValue);
  const chosen = $$<HTMLOptionElement>("#filters option").some((option) => option.selected !== option.defaultSelected);
  return typed || chosen ? "What you typed in the filters does not count, because you have not pressed Filter." : "";
}

async function actOnSelection(verb: string, data: BulkData): Promise<Report | undefined> {
  const all = allMatching();
  const ids = ticked().map((box) => box.value);
  const byId = { ids: ids.join(",") };
  if (!all && !data.warning) return postJobs(data, { requests: [byId] });
  toast("Counting…", "running");
  const plan = await send<Question>("GET", all ? data.askMatching : data.askTicked, all ? {} : byId);
  if ("error" in plan) return [plan.error, "failed"];
  const notes = all
    ? [typedFilterWarning(), "This covers every page.", data.stepsNote]
    : [plan.skipped ? `It leaves out ${jobsText(plan.skipped)}. ${plan.why}` : ""];
  if (plan.requests.length && !(await ask(verb, plan.subject, plan.details, [...notes, data.warning]))) return;
  return postJobs(data, plan);
}

async function actOnOne(verb: string, { action, subject, detail, warning }: OneData) {
  if (!warning || (await ask(verb, subject, detail ? [detail] : [], [warning]))) return post(action, {});
}

/** Does one action at a time, from its question until the page shows its result. Says whether it all applied. */
async function act(work: () => Promise<Report | undefined>, next: string | undefined) {
  if (acting) return false;
  acting = true;
  try {
    const report = await work();
    if (!report) return false;
    const [text, tone] = report;
    if (tone === "completed" && next) {
      sessionStorage.setItem("strandwork-toast", text);
      location.assign(next);
      return true;
    }
    if (tone !== "failed") tickAll(false);
    await refresh(true);
    if (document.activeElement?.matches("body, :disabled")) $("#main").focus({ preventScroll: true });
    toast(text, tone);
    return tone === "completed";
  } finally {
    acting = false;
  }
}

addEventListener("click", ({ target }) => {
  const button = (target as Element).closest<HTMLElement>("button[data-action]");
  if (!button) return;
  const [verb, data] = [button.textContent, { ...button.dataset }];
  act(() => (data.states ? actOnSelection(verb, data as BulkData) : actOnOne(verb, data as OneData)), data.next);
});

/** A field that was left alone is not sent, so that it cannot undo what someone else has changed meanwhile. */
function postChanges(action: string, form: HTMLFormElement) {
  const fields = [...form.querySelectorAll<HTMLInputElement | HTMLTextAreaElement>("[name]")];
  const changed = fields.filter((field) => field.value !== field.defaultValue);
  const { payload, ...query } = Object.fromEntries(changed.map((field) => [field.name, field.value]));
  if (payload !== undefined) query.was = form.dataset.version as string;
  return post(action, query, payload);
}

addEventListener("submit", async (event) => {
  const form = event.target as HTMLFormElement;
  const { action, next } = form.dataset;
  if (!action) return;
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(form)) as Query;
  if (await act(() => (form.id === "edit" ? postChanges(action, form) : post(action, fields)), next)) form.reset();
});

document.querySelector("#sign-out")?.addEventListener("click", async () => {
  await send("POST", $("#sign-out").dataset.to as string, {});
  location.reload();
});

addEventListener("beforeunload", (event) => requestsLeft > 1 && event.preventDefault());

const carried = sessionStorage.getItem("strandwork-toast");
sessionStorage.removeItem("strandwork-toast");
if (carried) toast(carried, "completed");
