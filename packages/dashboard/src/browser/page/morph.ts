// Brings the page up to date in place, so that focus, typed text, scroll positions and open details all survive.
import { Idiomorph } from "idiomorph";
import { $ } from "./dom.js";

/** These belong to the reader. Disabling a button even for a moment would take its focus. */
const readers = ["open", "checked", "selected", "disabled", "aria-disabled", "tabindex"];

/** Idiomorph knows elements only by id. Without one it would turn a job's row, with its tick, into another job's. */
function identify(parent: Element) {
  const counts = new Map<string, number>();
  for (const child of parent.children) {
    if (!child.hasAttribute("id")) {
      const kind = `${child.localName}:${encodeURIComponent(child.getAttribute("data-key") ?? "")}`;
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      child.setAttribute("id", `${parent.getAttribute("id")}/${kind}:${counts.get(kind)}`);
    }
    identify(child);
  }
}

/** Puts the row in the model. If Idiomorph were only told not to remove it, it would move the later rows above it. */
function pin(row: Element, model: Document) {
  if (model.getElementById(row.id)) return;
  const copy = model.importNode(row, true);
  copy.classList.add("left");
  let above = row.previousElementSibling;
  while (above && !model.getElementById(above.id)) above = above.previousElementSibling;
  if (above) model.getElementById(above.id)?.after(copy);
  else model.querySelector("#list tbody")?.prepend(copy);
}

function morphPart(part: Element, model: Element, leftAlone: string) {
  Idiomorph.morph(part, model, {
    restoreFocus: false,
    callbacks: {
      beforeNodeMorphed: (node) => !(node instanceof Element && node.matches(leftAlone)),
      // Idiomorph sets a field's text together with its value attribute, so the attribute alone is set afterwards.
      beforeAttributeUpdated: (name, node) => !readers.includes(name) && !(name === "value" && node.matches("input")),
      afterNodeMorphed(node, wanted) {
        if (!(node instanceof HTMLInputElement && wanted instanceof HTMLInputElement)) return;
        if (node.defaultValue !== wanted.defaultValue) node.defaultValue = wanted.defaultValue;
      },
    },
  });
}

export function morph(main: Element, { frozen, pinned }: { frozen: boolean; pinned: Element | null }) {
  identify(main);
  if (pinned) pin(pinned, main.ownerDocument);
  // Ticked rows hold still, but the count of matching jobs above them must not.
  const bulk = main.querySelector(".bulk");
  if (frozen && bulk) morphPart($(".bulk"), bulk, "#ticked");
  morphPart($("#main"), main, frozen ? "#list" : "#ticked, #edit");
}

identify($("#main"));
