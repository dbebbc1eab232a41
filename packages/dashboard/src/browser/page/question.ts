// The dialog that asks before an action, and the message that says what came of it.
import { $ } from "./dom.js";
import { showLive } from "./live.js";
import { deafen } from "./stray-clicks.js";

export type Tone = "running" | "completed" | "blocked" | "failed" | "";

const dialog = $<HTMLDialogElement>("#confirm");
let toastTimer: number | undefined;

export function toast(text: string, tone: Tone) {
  clearTimeout(toastTimer);
  $("#toast").textContent = text;
  $("#toast").className = tone;
  if (tone === "running") return;
  toastTimer = setTimeout(() => $("#toast").replaceChildren(), tone === "completed" ? 6000 : 20000);
}

export function ask(verb: string, subject: string, details: string[], warnings: (string | undefined)[]) {
  toast("", "");
  $("#question").textContent = `${verb} ${subject}?`;
  const items = details.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  $("#details").replaceChildren(...items);
  $("#warning").textContent = warnings.filter(Boolean).join("\n");
  $("#proceed").textContent = `Yes, ${verb.toLowerCase()}`;
  dialog.showModal();
  deafen($("#proceed"));
  showLive();
  return new Promise<boolean>((resolve) => {
    // The close event can come after the next key, which would be dropped because this action still seemed under way.
    dialog.oncancel = () => resolve(false);
    dialog.onsubmit = ({ submitter }) => resolve(submitter === $("#proceed"));
    dialog.onclose = () => {
      showLive();
      if (!dialog.open) resolve(false);
    };
  });
}

addEventListener("pagehide", () => dialog.close());
