import { shownJson } from "@strandwork/core/internal";
import { inert, withoutPasswords } from "./text.js";

// Everything that the command writes goes through this file, a line at a time, and is made inert here.

const broken = new Set<NodeJS.WriteStream>();

for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (broken.has(stream)) return;
    broken.add(stream);
    // A reader that has seen enough, such as `head`, is no failure. A full disk is.
    if (error.code === "EPIPE") return;
    note(`error: Could not write the output: ${error.message}`);
    process.exitCode = 1;
  });
}

function write(stream: NodeJS.WriteStream, lines: string[]) {
  if (!broken.has(stream)) stream.write(lines.map((line) => `${inert(line)}\n`).join(""));
}

/** Results go to standard output. */
export const print = (...lines: string[]) => write(process.stdout, lines);

export const printLines = (lines: string[]) => write(process.stdout, lines);

export const jsonLines = (value: unknown) => shownJson(value, 2)?.split("\n") ?? [];

export const printJson = (value: unknown) => printLines(jsonLines(value));

/** Errors, hints and progress go to standard error. */
export const note = (...lines: string[]) => write(process.stderr, lines.map(withoutPasswords));

/** Waits until the reader has taken what was printed. Says whether it is still reading. */
export async function flush(): Promise<boolean> {
  const [error] = await Promise.all(
    [process.stdout, process.stderr].map(
      (stream) => broken.has(stream) || new Promise((resolve) => stream.write("", resolve)),
    ),
  );
  return !error;
}
