/** Buttons and forms that change something. */
export const actions = `
let acting = false;
let toastTimer;

function toast(text, tone) {
  clearTimeout(toastTimer);
  $("#toast").textContent = text;
  $("#toast").className = tone;
  if (tone !== "running") toastTimer = setTimeout(() => ($("#toast").textContent = ""), tone === "failed" ? 20000 : 6000);
}

function ask(verb, subject, warning) {
  const dialog = $("#confirm");
  $("#question").textContent = verb + " " + subject + "?";
  $("#warning").textContent = warning;
  $("#proceed").textContent = "Yes, " + verb.toLowerCase();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

async function send(url) {
  try {
    const response = await fetch(url, { method: "POST", headers: { "x-strandwork": "action" }, redirect: "manual" });
    if (response.headers.get("content-type")?.startsWith("text/plain")) return [response.ok, await response.text()];
    if ([0, 401, 403].includes(response.status)) return [false, "Reload the page to sign in again."];
    return [false, "The server answered " + response.status + ". The action may still have been carried out."];
  } catch {
    return [false, "The server did not answer. The action may still have been carried out."];
  }
}

async function act({ action, next }, query) {
  if (acting) return false;
  const url = new URL(action, location.href);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  acting = true;
  toast("Working…", "running");
  const [ok, text] = await send(url);
  acting = false;
  if (ok && next) {
    sessionStorage.setItem("strandwork-toast", text);
    location.assign(next);
    return true;
  }
  if (ok) tickAll(false);
  await refresh(true);
  if (document.activeElement === document.body || document.activeElement.disabled) $("#main").focus({ preventScroll: true });
  toast(text, ok ? "completed" : "failed");
  return ok;
}

addEventListener("click", async ({ target }) => {
  const button = target.closest("button[data-action]");
  if (!button || acting) return;
  const data = { ...button.dataset };
  const { query = {}, subject } = data.states ? targetOf(button) : data;
  const reach = query.all && "This covers every page, and jobs that have come to match since it was counted.";
  const warning = [reach, data.warning].filter(Boolean).join(" ");
  if (!warning || (await ask(button.textContent, subject, warning))) await act(data, query);
});

addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.action) return;
  event.preventDefault();
  if (await act(form.dataset, Object.fromEntries(new FormData(form)))) form.reset();
});

const carried = sessionStorage.getItem("strandwork-toast");
sessionStorage.removeItem("strandwork-toast");
if (carried) toast(carried, "completed");
`;
