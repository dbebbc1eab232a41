import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { Failure, messageOf } from "../failure.js";
import { parsePayload } from "./payload.js";

export interface Line {
  number: number;
  payload: unknown;
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** The copy is unlinked at once, so that no way of ending the process leaves payloads on the disk. */
async function copyOf(source: Readable): Promise<FileHandle> {
  const path = join(tmpdir(), `strandwork-${randomUUID()}`);
  const copy = await open(path, "wx+", 0o600);
  await unlink(path);
  await writeFile(copy, source);
  return copy;
}

/** Gives a file that can be read twice, which a pipe cannot. */
export async function openInput(path: string): Promise<FileHandle> {
  try {
    if (path === "-") return await copyOf(process.stdin);
    const file = await open(path);
    return (await file.stat()).isFile() ? file : await copyOf(file.createReadStream());
  } catch (error) {
    throw new Failure(`Could not read ${path}: ${messageOf(error)}`);
  }
}

function decode(bytes: string): string {
  try {
    if (!bytes.includes("\0")) return utf8.decode(Buffer.from(bytes, "latin1")).trim();
  } catch {}
  throw new Error("is not UTF-8 text. Save the file as UTF-8.");
}

/** The lines that are not blank, in groups that end at `most.lines` or once they pass `most.bytes`. */
export async function* readLines(file: FileHandle, from: number, most: { lines: number; bytes: number }) {
  let group: Line[] = [];
  let bytes = 0;
  let number = 0;
  // Split as bytes and decoded line by line, so that a bad byte has a line number and U+2028 ends no line.
  for await (const raw of file.readLines({ start: 0, autoClose: false, encoding: "latin1" })) {
    if (++number < from) continue;
    try {
      const text = decode(raw);
      if (!text) continue;
      group.push({ number, payload: parsePayload(text) });
    } catch (error) {
      throw new Failure(`Line ${number} ${messageOf(error)}`);
    }
    bytes += raw.length;
    if (group.length < most.lines && bytes < most.bytes) continue;
    yield group;
    group = [];
    bytes = 0;
  }
  if (group.length) yield group;
}
