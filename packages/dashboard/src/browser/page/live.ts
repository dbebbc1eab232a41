// Asks for the page again every few seconds, while it can be seen.
import { freshFor } from "../../fresh-for.js";
import { $, $$, announce } from "./dom.js";
import { morph } from "./morph.js";
import { guardingButtons } from "./stray-clicks.js";
import { showTicks, ticked } from "./ticks.js";

let paused = sessionStorage.getItem("strandwork-paused") === "true";
let latest = 0;
let pressing = false;
let trouble = "";
let timer: number | undefined;

const isAsking = () => $<HTMLDialogElement>("#confirm").open;
const isSelecting = () => getSelection()?.isCollapsed === false;
const isBusy = () => pressing || isAsking() || isSelecting();

function status(): [word: string, tone: string] {
  if (paused) return ["Paused", ""];
  if (trouble) return ["Offline", "failed"];
  if (isAsking()) return ["Paused: question open", "paused"];
  return isSelecting() ? ["Paused: text selected", "paused"] : ["Live", "alive"];
}

export function showLive() {
  $("#live").hidden = false;
  [$("#live").textContent, $("#live").className] = status();
  $("#stale").hidden = !trouble;
  announce($("#stale"), trouble && `This page is out of date. ${trouble}`);
}

async function load(): Promise<{ main?: Element; problem?: string }> {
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
  return { problem: main?.querySelector("#problem")?.textContent ?? `The server answered ${response.status}.` };
}

function show(main: Element, afterAction: boolean) {
  const focused = document.activeElement as HTMLElement;
  const around: HTMLElement[] = [];
  for (let node: HTMLElement | null = focused; node; node = node.parentElement) around.push(node);
  // A job that is about to be ticked by keyboard keeps its row, with a mark, when newer jobs push it off the page.
  const pinned = !afterAction && focused.matches("#list td input:focus-visible") ? focused.closest("tr") : null;
  morph(main, { frozen: ticked().length > 0, pinned });
  showTicks();
  if (focused.isConnected) return;
  // Never the button that took its place: the next Enter would act on something that the reader did not choose.
  const nearest = (!afterAction && around.find((node) => node.isConnected)) || $("#main");
  nearest.tabIndex = -1;
  nearest.focus({ preventScroll: true });
}

export async function refresh(afterAction = false) {
  clearTimeout(timer);
  const turn = ++latest;
  if (afterAction || !(paused || document.hidden)) {
    const { main, problem = "" } = await load();
    if (turn !== latest) return;
    trouble = problem;
    showLive();
    if (main && (afterAction || !isBusy())) guardingButtons(() => show(main, afterAction));
  }
  timer = setTimeout(refresh, freshFor);
}

export function startLive() {
  showLive();
  if (document.querySelector("#main [aria-busy]")) refresh(true);
  else timer = setTimeout(refresh, freshFor);
}

$("#live").addEventListener("click", () => {
  paused = !paused;
  trouble = "";
  sessionStorage.setItem("strandwork-paused", String(paused));
  showLive();
  refresh();
});
document.addEventListener("visibilitychange", () => refresh());
// Back can bring the page from the browser's memory, as old as it was and with filters typed that it does not apply.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  for (const form of $$<HTMLFormElement>("#main form")) form.reset();
  refresh();
});
for (const type of ["pointerdown", "pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(type, () => (pressing = type === "pointerdown"));
}
