import { freshFor } from "../shared-reads.js";

/** Asks for the page again every few seconds, while it can be seen. */
export const live = `
const interval = ${freshFor};
let paused = sessionStorage.getItem("strandwork-paused") === "true";
let latest = 0;
let pressing = false;
let timer;

const isSelecting = () => !getSelection().isCollapsed;

function showLive(trouble = "") {
  $("#live").hidden = false;
  const [word, tone] =
    paused ? ["Paused", ""]
    : trouble ? ["Offline", "failed"]
    : isSelecting() ? ["Paused: text selected", "paused"]
    : ["Live", "alive"];
  $("#live").textContent = word;
  $("#live").className = tone;
  $("#stale").hidden = !trouble;
  const text = trouble && "This page is out of date. " + trouble;
  if ($("#stale").textContent !== text) $("#stale").textContent = text;
}

async function load() {
  const response = await fetch(location.href, {
    headers: { "x-strandwork": "refresh" },
    redirect: "manual",
    signal: AbortSignal.timeout(30000),
  }).catch(() => null);
  if (!response) return { trouble: "The server does not answer." };
  if ([0, 401, 403].includes(response.status)) return { trouble: "Reload it to sign in again." };
  const text = await response.text().catch(() => "");
  const main = new DOMParser().parseFromString(text, "text/html").querySelector("#main");
  if (main && response.status < 500) return { main };
  return { trouble: main?.querySelector("#problem")?.textContent ?? "The server answered " + response.status + "." };
}

const isBusy = () => pressing || $("#confirm").open || isSelecting();

async function refresh(afterAction = false) {
  clearTimeout(timer);
  const turn = ++latest;
  if (afterAction || !(paused || document.hidden)) {
    const { main, trouble } = await load();
    if (turn !== latest) return;
    showLive(trouble);
    if (main && (afterAction || !isBusy())) {
      const focused = document.activeElement;
      // A page that has become a "not found" would otherwise be shown beside the remains of the old one.
      const mayPin = !afterAction && !main.querySelector("#problem") && focused.matches(":focus-visible");
      const keep = { frozen: ticked().length ? $("#list") : null, pinned: mayPin ? focused : null };
      // Ticked rows hold still, but the count that an action on all matching jobs asks about must not.
      if (keep.frozen && main.querySelector(".bulk")) morph($(".bulk"), main.querySelector(".bulk"), keep);
      morph($("#main"), main, keep);
      showTicks();
      if (!focused.isConnected) $("#main").focus({ preventScroll: true });
    }
  }
  timer = setTimeout(refresh, interval);
}

$("#live").addEventListener("click", () => {
  paused = !paused;
  sessionStorage.setItem("strandwork-paused", paused);
  showLive();
  refresh();
});
document.addEventListener("visibilitychange", () => refresh());
for (const type of ["pointerdown", "pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(type, () => (pressing = type === "pointerdown"));
}
showLive();
if ($("#main [aria-busy]")) refresh(true);
else timer = setTimeout(refresh, interval);
`;
