/** Brings the page up to date in place, so that focus, typed text, scroll positions and open details all survive. */
export const morph = `
const keyOf = (node) => node.nodeName + " " + (node.getAttribute?.("data-key") ?? node.getAttribute?.("id") ?? "");

function morph(node, model, keep) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== model.nodeValue) node.nodeValue = model.nodeValue;
    return;
  }
  if (keep.frozen === node || node.id === "ticked" || node.id === "edit") return;
  // These belong to the reader. Disabling a button even for a moment would take its focus.
  const isOurs = (name) => !["open", "disabled", "aria-disabled", "tabindex"].includes(name);
  for (const name of node.getAttributeNames()) if (isOurs(name) && !model.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of model.attributes) {
    if (isOurs(name) && node.getAttribute(name) !== value) node.setAttribute(name, value);
  }

  const spare = new Map();
  for (const child of node.childNodes) spare.set(keyOf(child), [...(spare.get(keyOf(child)) ?? []), child]);
  const wanted = new Set();
  for (const child of [...model.childNodes]) {
    const match = spare.get(keyOf(child))?.shift();
    if (match) morph(match, child, keep);
    wanted.add(match ?? child);
  }

  // Removing or moving a node takes its focus, so the others move around the one that has it.
  for (const child of [...node.childNodes].filter((child) => !wanted.has(child))) {
    if (child === keep.pinned) child.classList.add("left");
    else child.remove();
  }
  let place = node.firstChild;
  for (const child of wanted) {
    while (place && !wanted.has(place)) place = place.nextSibling;
    if (child === place || child.contains(document.activeElement)) place = child.nextSibling;
    else node.insertBefore(child, place);
  }
}
`;
