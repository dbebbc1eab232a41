import { chmodSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { faketime } from "../../scripts/servers/index.js";
import { sleep } from "./time.js";

/** SQLite has no clock of its own. */
export const canStepClock = (database) => Boolean(faketime) && database !== "sqlite";

/** A `clockFile` for `startServer`. `step` sets the server's clock that many seconds ahead of the true time. */
export function createClock() {
  const folder = mkdtempSync(join(tmpdir(), "strandwork-clock-"));
  chmodSync(folder, 0o755);
  const file = join(folder, "offset");
  const write = (seconds) => {
    writeFileSync(`${file}.next`, `+${seconds}\n`);
    renameSync(`${file}.next`, file);
  };
  const step = async (seconds) => {
    write(seconds);
    // The server reads the file when the next second starts.
    await sleep(1010 - (Date.now() % 1000));
  };
  write(0);
  return { file, step, remove: () => rmSync(folder, { recursive: true }) };
}
