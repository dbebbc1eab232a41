/** The selection of jobs for a bulk action. */
export const ticks = `
const boxes = () => $$("#list tbody input");
const ticked = () => boxes().filter((box) => box.checked);
const jobsText = (n) => n + (n === 1 ? " job" : " jobs");

function targetOf(button) {
  if ($("#tick-all")?.checked) return { query: { all: "true" }, subject: button.dataset.matching };
  const states = button.dataset.states.split(" ");
  const ids = ticked().filter((box) => states.includes(box.dataset.state)).map((box) => box.value);
  return { query: { ids: ids.join(",") }, subject: ids.length ? jobsText(ids.length) : "" };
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
  for (const button of $$("[data-states]")) button.disabled = !targetOf(button).subject;
}

function tickAll(checked) {
  for (const box of boxes()) box.checked = checked;
  showTicks();
}

addEventListener("change", ({ target }) => (target.id.startsWith("tick-") ? tickAll(target.checked) : showTicks()));
addEventListener("pageshow", showTicks);
`;
