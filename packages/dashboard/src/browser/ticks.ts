/** The selection of jobs for a bulk action. */
export const ticks = `
const boxes = () => $$("#list tbody input");
const ticked = () => boxes().filter((box) => box.checked);
const jobsText = (n) => n.toLocaleString("en-US") + (n === 1 ? " job" : " jobs");

function suitsSelection(button) {
  const states = button.dataset.states.split(" ");
  return Boolean($("#tick-all")?.checked) || ticked().some((box) => states.includes(box.dataset.state));
}

function showTicks() {
  const page = $("#tick-page");
  if (!page) return;
  const count = ticked().length;
  page.checked = count > 0 && count === boxes().length;
  page.indeterminate = count > 0 && !page.checked;
  if (!page.checked && $("#tick-all")) $("#tick-all").checked = false;
  const text = count ? ($("#tick-all")?.checked ? "All" : count) + " selected; the list holds still" : "";
  if ($("#ticked").textContent !== text) $("#ticked").textContent = text;
  for (const button of $$("[data-states]")) button.disabled = !suitsSelection(button);
}

function tickAll(checked) {
  for (const box of boxes()) box.checked = checked;
  showTicks();
}

addEventListener("change", ({ target }) => (target.id.startsWith("tick-") ? tickAll(target.checked) : showTicks()));
// After Back or a reload, browsers put ticks back by position, and other jobs may be in those rows by then.
addEventListener("pageshow", () => tickAll(false));
`;
