import { watch } from "node:fs";

/**
 * Every commit writes the `-wal` file. Some systems open a file to watch it, and closing it drops the process's locks
 * on it, so this must never be given the database or its `-shm` file. SQLite takes no lock on the `-wal` file.
 */
export function watchWrites(database: string, onWrite: () => void): (() => void) | undefined {
  try {
    const watcher = watch(`${database}-wal`, { persistent: false }, onWrite).on("error", onWrite);
    return () => watcher.close();
  } catch {
    // The file is not there just now, or the system has no watch to spare.
    return undefined;
  }
}
