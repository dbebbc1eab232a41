import { existsSync } from "node:fs";
import { unescape as percentDecode } from "node:querystring";
import { ValidationError } from "@strandwork/core";

/** The path that a SQLite URL names, or `":memory:"`. Options that only other drivers know are passed over. */
export function filenameOf(url: string): string {
  const [, scheme, rest = ""] = /^(sqlite3?|file):(.*)$/is.exec(url.trim()) ?? [];
  if (!scheme) throw new ValidationError("url", "expected sqlite:PATH or file:PATH");
  const whole = rest.replace(scheme.toLowerCase() === "file" ? /^\/\/(localhost(?=\/))?/ : /^\/\//, "");
  // A file that really has `?` or `%` in its name may be full of jobs.
  if (existsSync(whole)) return whole;
  const [path = "", ...query] = whole.split("?");
  const options = new URLSearchParams(query.join("?"));
  if (options.get("mode") === "ro" || options.get("immutable") === "1")
    throw new ValidationError("url", "opens the database read-only, and the queue must write to it");
  if (options.get("mode") === "memory" || /^\/?:memory:$/.test(path)) return ":memory:";
  if (!path) throw new ValidationError("url", "needs the path of a file, as in sqlite:jobs.db");
  // A drive letter follows the third slash.
  return percentDecode(process.platform === "win32" ? path.replace(/^\/(?=[a-z]:)/i, "") : path);
}
