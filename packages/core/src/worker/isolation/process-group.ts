/** An isolated process leads a group, so that the programs which its handler starts end with it. Windows has none. */
export const hasGroups = process.platform !== "win32";

/** What to give `process.kill`. */
export const withItsPrograms = (pid: number) => (hasGroups ? -pid : pid);
