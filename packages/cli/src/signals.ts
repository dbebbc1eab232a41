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
