// The selection of jobs for a bulk action.
import { $, $$, announce } from "./dom.js";

const boxes = () => $$<HTMLInputElement>("#list tbody input");
const box = (selector: string) => document.querySelector<HTMLInputElement>(selector);
export const ticked = () => boxes().filter(({ checked }) => checked);
export const allMatching = () => Boolean(box("#tick-all")?.checked);

function suitsSelection(button: HTMLElement) {
  const states = button.dataset.states?.split(" ");
  return allMatching() || ticked().some(({ dataset }) => states?.includes(dataset.state ?? ""));
}

export function showTicks() {
  const [page, all] = [box("#tick-page"), box("#tick-all")];
  if (!page) return;
  const count = ticked().length;
  page.checked = count > 0 && count === boxes().length;
  page.indeterminate = count > 0 && !page.checked;
  if (all && !page.checked) all.checked = false;
  announce($("#ticked"), count ? `${allMatching() ? "All" : count} selected; the list holds still` : "");
  for (const button of $$<HTMLButtonElement>("[data-states]")) button.disabled = !suitsSelection(button);
}

export function tickAll(checked: boolean) {
  for (const one of boxes()) one.checked = checked;
  showTicks();
}

addEventListener("change", ({ target }) =>
  target instanceof HTMLInputElement && target.id.startsWith("tick-") ? tickAll(target.checked) : showTicks(),
);
// After Back or a reload, browsers put ticks back by position, and other jobs may be in those rows by then.
addEventListener("pageshow", () => tickAll(false));
