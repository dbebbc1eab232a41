import { memoize } from "../support/memoize.js";
import { offsetFinder } from "./zone.js";

/** `Intl` takes other three-letter names too, with meanings that few expect: to it, BST is Bangladesh. */
const shortIanaNames = "CET EET EST GMT HST MET MST PRC ROC ROK UCT UTC WET".split(" ");
const otherNonIanaNames = /^([+\-−]|SystemV\/|US\/Pacific-New$|Canada\/East-Saskatchewan$)/i;

const regions = "Europe America Asia Africa Australia Pacific Atlantic Indian US".split(" ");

/** Zones, with the abbreviations that people use for them. */
const abbreviations = {
  "Europe/London": "BST",
  "Europe/Paris": "CEST ECT",
  "Europe/Athens": "EEST",
  "Europe/Moscow": "MSK",
  "America/New_York": "ET EDT",
  "America/Chicago": "CT CST CDT",
  "America/Denver": "MT MDT",
  "America/Los_Angeles": "PT PST PDT",
  "America/Halifax": "AST ADT",
  "America/St_Johns": "NST NDT",
  "America/Sao_Paulo": "BRT BET",
  "America/Argentina/Buenos_Aires": "ART AGT",
  "Asia/Kolkata": "IST",
  "Asia/Shanghai": "CST CTT",
  "Asia/Singapore": "SGT SST",
  "Asia/Tokyo": "JST",
  "Asia/Seoul": "KST",
  "Europe/Dublin": "IST",
  "Asia/Jerusalem": "IST IDT",
  "Africa/Maputo": "CAT",
  "Africa/Nairobi": "EAT",
  "Australia/Sydney": "AET AEST AEDT",
  "Pacific/Auckland": "NZST NZDT",
  UTC: "Z",
};

/** The zone that `Intl` takes a name for, if any. */
function readAs(timeZone: string): string | undefined {
  try {
    offsetFinder(timeZone);
  } catch {
    return undefined;
  }
  return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
}

function isIanaName(name: string): boolean {
  if (/^[a-z]{3}$/i.test(name)) return shortIanaNames.includes(name.toUpperCase());
  return !otherNonIanaNames.test(name) && readAs(name) !== undefined;
}

function suggestionsFor(typed: string): string[] {
  const name = typed.trim().replaceAll(" ", "_");
  if (isIanaName(name)) return [name];
  const [, sign, hours] = /^(?:GMT|UTC)?_?([+-])(\d\d?)(?::?00)?$/i.exec(name) ?? [];
  // IANA's fixed offsets count westward.
  if (hours) return [`Etc/GMT${sign === "+" ? "-" : "+"}${Number(hours)}`].filter(isIanaName);
  const meant = Object.entries(abbreviations).filter(([, short]) => short.split(" ").includes(name.toUpperCase()));
  if (meant.length) return meant.map(([zone]) => zone);
  return regions.map((region) => `${region}/${name.split("/").at(-1)}`).filter(isIanaName);
}

/** Says what is wrong with a zone's name, if anything. Case does not matter, as no two IANA names differ only in it. */
export const zoneProblem = memoize(1000, (name: string): string | undefined => {
  if (isIanaName(name)) return undefined;
  const taken = readAs(name);
  const meaning = taken && taken !== name ? ` (Node.js reads it as ${taken})` : "";
  const suggestions = suggestionsFor(name).map((zone) => JSON.stringify(zone));
  const advice = suggestions.length ? `. Did you mean ${suggestions.join(" or ")}?` : ', such as "Europe/Paris"';
  return `${JSON.stringify(name)} is not an IANA time zone${meaning}${advice}`;
});
