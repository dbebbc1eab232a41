import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { peers } from "../peers/index.js";
import { groups, workloads } from "../workloads/index.js";

export const defaultResults = fileURLToPath(new URL("../results.jsonl", import.meta.url));

export function refuse(message) {
  console.error(message);
  process.exit(2);
}

function chosen(flag, text, known) {
  const names = text.split(",");
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) refuse(`--${flag}: "${unknown}" is none of ${known.join(", ")}`);
  return names;
}

function positive(flag, text) {
  if (!(Number(text) > 0)) refuse(`--${flag}: expected a positive number`);
  return Number(text);
}

export function readOptions() {
  const text = (fallback) => ({ type: "string", default: fallback });
  const { values } = parseArgs({
    options: {
      workloads: text(Object.keys(groups).join()),
      databases: text("postgres,mysql,sqlite"),
      peers: text(
        Object.keys(peers)
          .filter((peer) => peer !== "release" || process.env.STRANDWORK_RELEASE)
          .join(),
      ),
      runs: text(),
      scale: text("1"),
      cap: text("5"),
      out: text(defaultResults),
      node: text(),
    },
  });
  const named = chosen("workloads", values.workloads, [...Object.keys(groups), ...Object.keys(workloads)]);
  return {
    ...values,
    workloads: [...new Set(named.flatMap((name) => (groups[name] ? Object.keys(groups[name]) : [name])))],
    databases: chosen("databases", values.databases, ["postgres", "mysql", "mariadb", "sqlite"]),
    peers: chosen("peers", values.peers, Object.keys(peers)),
    runs: values.runs && positive("runs", values.runs),
    scale: positive("scale", values.scale),
    cap: positive("cap", values.cap),
  };
}
