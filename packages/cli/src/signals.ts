import { note } from "./terminal/output.js";

// Under npm or npx, one Ctrl-C arrives twice: from the terminal, and passed on by the parent.
const echoWindow = 500;

/** `again` is true if an earlier signal has already asked for a stop. */
export function onStopSignal(listener: (again: boolean) => void) {
  let firstAt: number | undefined;
  const onSignal = () => {
    if (firstAt === undefined) {
      firstAt = performance.now();
      listener(false);
    } else if (performance.now() - firstAt > echoWindow) listener(true);
  };
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
}

const deadlines: NodeJS.Timeout[] = [];

/** Ends the process with status 1 after `ms`, since a query on a silent connection may never return. */
export function giveUpAfter(ms: number, details: () => string[] = () => []) {
  const giveUp = () => {
    note("error: Stopped without waiting any longer for the database", ...details());
    process.exit(1);
  };
  deadlines.push(setTimeout(giveUp, ms));
}

export function callOffGivingUp() {
  for (const deadline of deadlines.splice(0)) clearTimeout(deadline);
}
