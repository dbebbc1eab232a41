const { stdout } = process;
const clearLine = stdout.isTTY ? "\r\x1b[K" : "";
const width = 30;

let lastTenth;

export function say(text) {
  stdout.write(`${clearLine}${text}\n`);
}

/** One line that is redrawn on a terminal, and a line for each tenth elsewhere. */
export function showProgress(done, total) {
  const bar = `[${"#".repeat(Math.floor((width * done) / total)).padEnd(width, ".")}] ${done}/${total} jobs`;
  const tenth = Math.floor((10 * done) / total);
  if (stdout.isTTY) stdout.write(`${clearLine}${bar}${done === total ? "\n" : ""}`);
  else if (tenth !== lastTenth) say(bar);
  lastTenth = tenth;
}
