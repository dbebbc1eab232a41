import type { Readable } from "node:stream";

/** Unlike `readline`, it ends a line only at a line feed, and keeps an unfinished one outside the heap. */
export function onLines(stream: Readable, listener: (line: string) => void): void {
  const unfinished: Buffer[] = [];
  stream.on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      const line = Buffer.concat([...unfinished.splice(0), chunk.subarray(start, end)]);
      start = end + 1;
      listener(line.toString());
    }
    if (start < chunk.length) unfinished.push(chunk.subarray(start));
  });
}
