// Drops a click that was meant for whatever was in that place a moment ago. Keys follow the focus, so they pass.
import { $$ } from "./dom.js";

const reactionTime = 500;
const deafTimers = new WeakMap<Element, number>();
let clickedAction = false;

export function deafen(button: Element) {
  clearTimeout(deafTimers.get(button));
  button.setAttribute("aria-disabled", "true");
  const timer = setTimeout(() => button.removeAttribute("aria-disabled"), reactionTime);
  deafTimers.set(button, timer);
}

/** Runs an update of the page, and deafens the buttons that it adds or moves. */
export function guardingButtons(update: () => void) {
  const boxes = () => new Map($$("button[data-action]").map((button) => [button, button.getBoundingClientRect()]));
  const before = boxes();
  update();
  for (const [button, { x, y }] of boxes()) {
    const was = before.get(button);
    if (!was || Math.hypot(x - was.x, y - was.y) > 8) deafen(button);
  }
}

function dropIfStray(event: MouseEvent) {
  const [target, clicks] = [event.target as Element, event.detail];
  const repeated = clicks > 1 && clickedAction;
  if (clicks < 2) clickedAction = target.matches("button[data-action], [data-action] button, dialog button");
  if (!repeated && !(clicks && target.matches("[aria-disabled]"))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("click", dropIfStray, { capture: true });
// A key that is held down would answer the question that it opened, and then open it again.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
