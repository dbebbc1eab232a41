import { clip, quote } from "./words.js";

const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|[{}[\],]/g;

const significantDigits = (number: string) =>
  /[1-9](?:\d*[1-9])?/.exec(number.replace(/e.*/i, "").replace(".", ""))?.[0];

/** A fraction is expected to become the nearest double. An id or a whole amount is not. */
function lossIn(number: string): string | undefined {
  const value = Number(number);
  if (value !== 0 && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return undefined;
  if (!Number.isFinite(value)) return "is too large for JavaScript";
  if (significantDigits(number) !== significantDigits(String(value))) return "JavaScript would round";
}

/**
 * The first thing in valid JSON that `JSON.parse` would change without a word, and where it is. `problem` reads on from
 * the name of the value.
 */
export function firstLoss(json: string): { path: (string | number)[]; problem: string } | undefined {
  const path: (string | number)[] = [];
  /** For each open object, the names that it has had. An array has none. */
  const open: (Set<string> | undefined)[] = [];
  let previous = "";
  for (const [token] of json.matchAll(tokens)) {
    const names = open.at(-1);
    if (token === "{" || token === "[") {
      open.push(token === "{" ? new Set() : undefined);
      path.push(0);
    } else if (token === "}" || token === "]") {
      open.pop();
      path.pop();
    } else if (token === ",") {
      if (!names) path.push((path.pop() as number) + 1);
    } else if (token[0] !== '"') {
      const loss = lossIn(token);
      if (loss) return { path, problem: `has the number ${clip(token, 60)}, which ${loss}. Write it as a string` };
    } else if (names && (previous === "{" || previous === ",")) {
      const name: string = token.includes("\\") ? JSON.parse(token) : token.slice(1, -1);
      if (names.has(name)) return { path: path.slice(0, -1), problem: `has the name ${quote(clip(name, 60))} twice` };
      names.add(name);
      path[path.length - 1] = name;
    }
    previous = token;
  }
}
