import { actions } from "./actions.js";
import { live } from "./live.js";
import { morph } from "./morph.js";
import { question } from "./question.js";
import { strayClicks } from "./stray-clicks.js";
import { ticks } from "./ticks.js";

// Kept as text: a file would have to be found by path, and a bundler may rewrite a function so that it cannot travel.
export const script = [
  `
const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];

const address = new URL(location.href);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}
for (const link of $$("nav [aria-current]")) link.parentNode.scrollLeft = link.offsetLeft - innerWidth / 3;
`,
  morph,
  ticks,
  strayClicks,
  live,
  question,
  actions,
].join("");
