/** Buttons and forms that change something. */
export const actions = `
let acting = false;
let requestsLeft = 0;

/** Gives the server's answer, or else { error }. */
async function send(method, path, query, body) {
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
    return { error: "The server answered " + response.status + "." + doubt };
  } catch {
    return { error: "The server did not answer." + doubt };
  }
}

async function post(action, query, body) {
  toast("Working…", "running");
  const { error, text, why, applied } = await send("POST", action, query, body);
  return error ? [error, "failed"] : [why ? text + " " + why : text, applied ? "completed" : "blocked"];
}

async function postJobs({ action, done }, { requests, skipped = 0, why = "" }) {
  let changed = 0;
  let error;
  requestsLeft = requests.length;
  for (const query of requests) {
    toast(changed ? done + " " + jobsText(changed) + " so far. Keep this page open." : "Working…", "running");
    const outcome = await send("POST", action, query);
    requestsLeft--;
    if ((error = outcome.error)) break;
    changed += outcome.changed;
    skipped += outcome.skipped;
    if (outcome.why && why.length < 300) why = (why + " " + outcome.why).trim();
  }
  requestsLeft = 0;
  const text = done + " " + jobsText(changed) + ".";
  if (error) return [changed ? text + " Then it stopped: " + error : error, "failed"];
  const rest = skipped ? " It did not apply to " + jobsText(skipped) + "." : "";
  return [(text + rest + " " + why).trim(), changed && !skipped ? "completed" : "blocked"];
}

function typedFilterWarning() {
  const typed = $$("#filters input").some((input) => input.value !== input.defaultValue);
  const chosen = $$("#filters option").some((option) => option.selected !== option.defaultSelected);
  return typed || chosen ? "What you typed in the filters does not count, because you have not pressed Filter." : "";
}

async function actOnSelection(verb, data) {
  const all = $("#tick-all")?.checked;
  const byId = { ids: ticked().map((box) => box.value).join(",") };
  if (!all && !data.warning) return postJobs(data, { requests: [byId] });
  toast("Counting…", "running");
  const plan = await (all ? send("GET", data.askMatching, {}) : send("GET", data.askTicked, byId));
  if (plan.error) return [plan.error, "failed"];
  const notes = all
    ? [typedFilterWarning(), "This covers every page.", data.stepsNote]
    : [plan.skipped && "It leaves out " + jobsText(plan.skipped) + ". " + plan.why];
  if (plan.requests.length && !(await ask(verb, plan.subject, plan.details, [...notes, data.warning]))) return;
  return postJobs(data, plan);
}

async function actOnOne(verb, { action, subject, detail, warning }) {
  if (!warning || (await ask(verb, subject, detail ? [detail] : [], [warning]))) return post(action, {});
}

/** Does one action at a time, from its question until the page shows its result. Says whether it all applied. */
async function act(work, next) {
  if (acting) return false;
  acting = true;
  try {
    const [text, tone] = (await work()) ?? [];
    if (!text) return false;
    if (tone === "completed" && next) {
      sessionStorage.setItem("strandwork-toast", text);
      location.assign(next);
      return true;
    }
    if (tone !== "failed") tickAll(false);
    await refresh(true);
    if (document.activeElement === document.body || document.activeElement.disabled) $("#main").focus({ preventScroll: true });
    toast(text, tone);
    return tone === "completed";
  } finally {
    acting = false;
  }
}

addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-action]");
  if (!button) return;
  const data = { ...button.dataset };
  act(() => (data.states ? actOnSelection : actOnOne)(button.textContent, data), data.next);
});

/** A field that was left alone is not sent, so that it cannot undo what someone else has changed meanwhile. */
function postChanges(form) {
  const changed = [...form.elements].filter((field) => field.name && field.value !== field.defaultValue);
  const { payload, ...query } = Object.fromEntries(changed.map((field) => [field.name, field.value]));
  if (payload !== undefined) query.was = form.dataset.version;
  return () => post(form.dataset.action, query, payload);
}

addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.action) return;
  event.preventDefault();
  const work = form.id === "edit" ? postChanges(form) : () => post(form.dataset.action, Object.fromEntries(new FormData(form)));
  if (await act(work, form.dataset.next)) form.reset();
});

$("#sign-out")?.addEventListener("click", async ({ target }) => {
  await send("POST", target.dataset.to, {});
  location.reload();
});

addEventListener("beforeunload", (event) => requestsLeft > 1 && event.preventDefault());

const carried = sessionStorage.getItem("strandwork-toast");
sessionStorage.removeItem("strandwork-toast");
if (carried) toast(carried, "completed");
`;
