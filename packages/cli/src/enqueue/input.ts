import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure, messageOf } from "../failure.js";

/** Bytes that can be read twice, which a pipe's cannot. The first reading must reach the end before the second. */
export interface Input {
  read(): AsyncIterable<Buffer>;
  close(): Promise<void>;
}

/** It is unlinked at once, so that no way of ending the process leaves payloads on the disk. */
async function temporaryFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `strandwork-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  await unlink(path);
  return file;
}

/** A pipe is copied as it is checked, and not before, so one with a bad line is refused without filling the disk. */
async function* copying(pipe: AsyncIterable<Buffer>, copy: FileHandle) {
  for await (const chunk of pipe) {
    await copy.appendFile(chunk);
    yield chunk;
  }
}

export async function openInput(path: string): Promise<Input> {
  const unreadable = (error: unknown): never => {
    throw new Failure(`Could not read ${path}: ${messageOf(error)}`);
  };
  const given = path === "-" ? undefined : await open(path).catch(unreadable);
  const file = given && (await given.stat()).isFile() ? given : await temporaryFile().catch(unreadable);
  let pipe = file === given ? undefined : (given?.createReadStream() ?? process.stdin);
  return {
    async *read() {
      try {
        yield* pipe ? copying(pipe, file) : file.createReadStream({ start: 0, autoClose: false });
        pipe = undefined;
      } catch (error) {
        unreadable(error);
      }
    },
    close: () => file.close(),
  };
}
