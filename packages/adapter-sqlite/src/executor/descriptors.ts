// What this process has open. Nothing here opens a database's file: to close it again would drop SQLite's locks.
import { type BigIntStats, closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";

export type FileId = BigIntStats | undefined;

const exactly = { bigint: true, throwIfNoEntry: false } as const;

export const fileAt = (path: string): FileId => statSync(path, exactly);
export const isSame = (a: FileId, b: FileId) => a?.ino === b?.ino && a?.dev === b?.dev;

/** Undefined once it is closed. */
export function fileOf(fd: number): FileId {
  try {
    return fstatSync(fd, exactly);
  } catch {
    return undefined;
  }
}

export const isUntouched = (a: FileId, b: FileId) => isSame(a, b) && a?.ctimeNs === b?.ctimeNs && a?.nlink === b?.nlink;

/** Whether its next change must give it another time. File systems count in ticks, and some in whole seconds. */
export const hasSettled = (file: FileId) =>
  file !== undefined && Date.now() - Number(file.ctimeMs) > (file.ctimeNs % 1_000_000_000n ? 50 : 3000);

/** Empty on a system that does not list them. */
export function openDescriptors(): { fd: number; file: BigIntStats }[] {
  let names: string[];
  try {
    names = readdirSync("/dev/fd");
  } catch {
    return [];
  }
  return names.map(Number).flatMap((fd) => {
    const file = fileOf(fd);
    return file ? { fd, file } : [];
  });
}

const text = Buffer.alloc(256);

/** Linux's account of the locks that were taken through one descriptor. */
export class LockWatch {
  private constructor(private readonly info: number) {}

  /** Undefined if none of them has a lock, or the system does not say. */
  static find(descriptors: number[]): LockWatch | undefined {
    for (const fd of descriptors) {
      let watch: LockWatch;
      try {
        watch = new LockWatch(openSync(`/proc/self/fdinfo/${fd}`, "r"));
      } catch {
        continue;
      }
      if (watch.held) return watch;
      watch.close();
    }
    return undefined;
  }

  get held(): boolean {
    try {
      return text.toString("latin1", 0, readSync(this.info, text, 0, text.length, 0)).includes("lock:");
    } catch {
      // The descriptor has been closed.
      return false;
    }
  }

  close(): void {
    closeSync(this.info);
  }
}
