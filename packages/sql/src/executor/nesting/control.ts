// Only the two ends of a text are rewritten. They cannot lie inside a string, so no dialect's quoting has to be known.

const blank = String.raw`(?:\s|--[^\n]*(?:\n|$)|/\*(?:[^*]|\*(?!/)){0,1000}\*/){0,1000}`;
const noise = String.raw`(?:\s+(?:work|transaction))?`;
const mode = String.raw`[\s,]+(?:isolation\s+level\s+(?:serializable|repeatable\s+read|read\s+\w+)|read\s+(?:only|write)|(?:not\s+)?deferrable|with\s+consistent\s+snapshot)`;
const begin = String.raw`begin(?:\s+(?:deferred|immediate|exclusive))?${noise}|start\s+transaction`;
const end = `${blank}(?:;|$)`;

const leading = new RegExp(
  String.raw`^${blank}(?:(?<begin>${begin})|(?<set>set\s+transaction)|(?:(?<commit>commit|end)|rollback|abort)${noise})(?<modes>(?:${mode}){0,4})${end}`,
  "i",
);
/** Not `end`, which also closes the body of a trigger. */
const trailing = new RegExp(String.raw`;\s*(?:(?<commit>commit)|rollback)${noise}\s*;?\s*$`, "i");
const ending = new RegExp(String.raw`(?:^|;)\s*(?:commit|rollback|abort)${noise}(?:\s+and\b|\s*(?:;|$))`, "i");
const plain = new RegExp(
  String.raw`^${blank}(?:select|insert|update|delete|replace|with|savepoint|release|rollback\s+to)\b[^;]*(?:;\s*)?$`,
  "i",
);

/** A statement that begins, sets up or ends a transaction. */
export interface Control {
  verb: "begin" | "set" | "commit" | "rollback";
  /** Without its semicolons. */
  text: string;
  /** As in `set transaction`. */
  isolation: string | undefined;
  readOnly: boolean;
}

function controlOf({ 0: matched, groups = {} }: RegExpExecArray): Control {
  const { begin, set, commit, modes = "" } = groups;
  return {
    verb: begin ? "begin" : set ? "set" : commit ? "commit" : "rollback",
    text: matched.replace(/^;|;\s*$/g, ""),
    isolation: /isolation\s+level\s+(?:serializable|\w+\s+\w+)/i.exec(modes)?.[0],
    readOnly: /read\s+only/i.test(modes),
  };
}

/** Parts a text into the controls at its ends, and what lies between them. */
export function splitControls(text: string): { first?: Control; body: string; last?: Control } {
  const first = leading.exec(text);
  const rest = text.slice(first?.[0].length);
  const last = trailing.exec(rest.slice(-100));
  return {
    ...(first && { first: controlOf(first) }),
    body: last ? rest.slice(0, -last[0].length) : rest,
    ...(last && { last: controlOf(last) }),
  };
}

/** Whether the text is empty, or one statement of a kind that never commits. */
export const cannotCommit = (text: string) => text.trim() === "" || plain.test(text);

/** Whether the text seems to hold a statement that ends a transaction. A quoted string can fool it. */
export const seemsToEnd = (text: string) => ending.test(text);

export const isControl = (text: string) => leading.test(text);
