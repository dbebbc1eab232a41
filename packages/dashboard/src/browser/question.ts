/** The dialog that asks before an action, and the message that says what came of it. */
export const question = `
let toastTimer;

function toast(text, tone) {
  clearTimeout(toastTimer);
  $("#toast").textContent = text;
  $("#toast").className = tone;
  if (tone !== "running") toastTimer = setTimeout(() => ($("#toast").textContent = ""), tone === "completed" ? 6000 : 20000);
}

function ask(verb, subject, details, warnings) {
  const dialog = $("#confirm");
  toast("", "");
  $("#question").textContent = verb + " " + subject + "?";
  $("#details").replaceChildren(...details.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  $("#warning").textContent = warnings.filter(Boolean).join("\\n");
  $("#proceed").textContent = "Yes, " + verb.toLowerCase();
  dialog.showModal();
  deafen($("#proceed"));
  showLive();
  return new Promise((resolve) => {
    // The close event can come after the next key, which would be dropped because this action still seemed under way.
    dialog.oncancel = () => resolve(false);
    dialog.onsubmit = ({ submitter }) => resolve(submitter.value === "yes");
    dialog.onclose = () => {
      showLive();
      if (!dialog.open) resolve(false);
    };
  });
}

addEventListener("pagehide", () => $("#confirm").close());
`;
