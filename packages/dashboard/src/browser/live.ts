import { freshFor } from "../shared-reads.js";

/** Asks for the page again every few seconds, while it can be seen. */
export const live = `
const interval = ${freshFor};
let paused = sessionStorage.getItem("strandwork-paused") === "true";
let latest = 0;
let pressing = false;
let trouble = "";
let timer;

const isSelecting = () => !getSelection().isCollapsed;

function showLive() {
  $("#live").hidden = false;
  const [word, tone] =
    paused ? ["Paused", ""]
    : trouble ? ["Offline", "failed"]
    : $("#confirm").open ? ["Paused: question open", "paused"]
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
  if (!response) return { problem: "The server does not answer." };
  if ([0, 401, 403].includes(response.status)) return { problem: "Reload it to sign in again." };
  const text = await response.text().catch(() => "");
  const main = new DOMParser().parseFromString(text, "text/html").querySelector("#main");
  if (main && response.status < 500) return { main };
  return { problem: main?.querySelector("#problem")?.textContent ?? "The server answered " + response.status + "." };
}

const isBusy = () => pressing || $("#confirm").open || isSelecting();

function show(main, afterAction) {
  const focused = document.activeElement;
  const around = [];
  for (let node = focused; node; node = node.parentElement) around.push(node);
  // A job that is about to be ticked by keyboard keeps its row, with a mark, when newer jobs push it off the page.
  const pinned = !afterAction && focused.matches("#list td input:focus-visible") ? focused.closest("tr") : null;
  const keep = { frozen: ticked().length ? $("#list") : null, pinned };
  // Ticked rows hold still, but the count of matching jobs above them must not.
  if (keep.frozen && main.querySelector(".bulk")) morph($(".bulk"), main.querySelector(".bulk"), keep);
  morph($("#main"), main, keep);
  showTicks();
  if (focused.isConnected) return;
  // Never the button that took its place: the next Enter would act on something that the reader did not choose.
  const nearest = afterAction ? $("#main") : around.find((node) => node.isConnected);
  nearest.tabIndex = -1;
  nearest.focus({ preventScroll: true });
}

async function refresh(afterAction = false) {
  clearTimeout(timer);
  const turn = ++latest;
  if (afterAction || !(paused || document.hidden)) {
    const { main, problem = "" } = await load();
    if (turn !== latest) return;
    trouble = problem;
    showLive();
    if (main && (afterAction || !isBusy())) guardingButtons(() => show(main, afterAction));
  }
  timer = setTimeout(refresh, interval);
}

$("#live").addEventListener("click", () => {
  paused = !paused;
  trouble = "";
  sessionStorage.setItem("strandwork-paused", paused);
  showLive();
  refresh();
});
document.addEventListener("visibilitychange", () => refresh());
// Back can bring the page from the browser's memory, as old as it was and with filters typed that it does not apply.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  for (const form of $$("#main form")) form.reset();
  refresh();
});
for (const type of ["pointerdown", "pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(type, () => (pressing = type === "pointerdown"));
}
showLive();
if ($("#main [aria-busy]")) refresh(true);
else timer = setTimeout(refresh, interval);
`;
