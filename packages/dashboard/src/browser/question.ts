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
  dialog.returnValue = "";
  dialog.showModal();
  deafen($("#proceed"));
  showLive();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      showLive();
      resolve(dialog.returnValue === "yes");
    }, { once: true });
  });
}

addEventListener("pagehide", () => $("#confirm").close());
`;
