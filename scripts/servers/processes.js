import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

function send(pid, signal) {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    if (error.code === "ESRCH") return false;
    throw error;
  }
}

export async function signalAndWait(pids, signal) {
  for (const pid of pids) send(pid, signal);
  // Bounded, because in a container with no init an orphan stays a zombie for good.
  const deadline = Date.now() + 5000;
  while (pids.some((pid) => send(pid, 0)) && Date.now() < deadline) await sleep(20);
}

/** PostgreSQL's children each lead a process group of their own, so they are listed, with their parent frozen. */
export function killFamily(parent) {
  send(parent, "SIGSTOP");
  const children = execFileSync("ps", ["-A", "-o", "pid=", "-o", "ppid="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([, ppid]) => ppid === parent)
    .map(([pid]) => pid);
  return signalAndWait([...children, parent], "SIGKILL");
}
