import { shownJson } from "@strandwork/core/internal";
import { countLimit } from "./count-limit.js";

export const number = (n: number) => n.toLocaleString("en-US");

/** For a count that stopped at the limit. */
export const bounded = (n: number) => (n > countLimit ? `${number(countLimit)}+` : number(n));

export const plural = (n: number, noun: string, show = number) => `${show(n)} ${noun}${n === 1 ? "" : "s"}`;

export const sum = (numbers: number[]) => numbers.reduce((total, n) => total + n, 0);

export const label = (word: string) => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

export const clip = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

export const preview = (value: unknown) => clip(shownJson(value) ?? "", 160);

export const errorText = ({ name, code, message }: { name: string; code?: string; message: string }) =>
  `${name}${code ? ` [${code}]` : ""}: ${message}`;

export const utc = (date: Date) => date.toISOString().replace(/T(.{8}).*/, " $1 UTC");

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  const s = Math.floor(ms / 1000);
  const parts = [
    [Math.floor(s / 86_400), "d"],
    [Math.floor(s / 3600) % 24, "h"],
    [Math.floor(s / 60) % 60, "m"],
    [s % 60, "s"],
  ] as const;
  const first = parts.findIndex(([n]) => n > 0);
  return parts
    .slice(first, first + 2)
    .filter(([n]) => n > 0)
    .map(([n, unit]) => `${n}${unit}`)
    .join(" ");
}

export function relative(date: Date): string {
  const ahead = date.getTime() - Date.now();
  const distance = Math.abs(ahead);
  if (distance < 1000) return "now";
  const text = duration(distance < 60_000 ? distance : distance - (distance % 60_000));
  return ahead > 0 ? `in ${text}` : `${text} ago`;
}
