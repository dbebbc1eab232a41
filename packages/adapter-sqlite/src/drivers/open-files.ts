import { existsSync, realpathSync } from "node:fs";
import { ValidationError } from "@strandwork/core";
import type { Handle, Library } from "./library.js";

const files = new Map<string, { library: string; connections: number }>();
const paths = new WeakMap<Handle, string>();

const realPathOf = (path: string) => (path !== ":memory:" && existsSync(path) ? realpathSync(path) : undefined);

/**
 * File locks belong to a whole process, so two copies of SQLite in it do not see each other's, and either drops both
 * when it closes the file. The refusal must therefore come before the file is opened.
 */
export function openFile(library: Library, path: string, readOnly: boolean): Handle {
  const rival = files.get(realPathOf(path) ?? "")?.library;
  if (rival && rival !== library.name) {
    throw new ValidationError(
      "driver",
      `this process has ${JSON.stringify(path)} open with ${rival}, and ${library.name} beside it could corrupt the file`,
    );
  }
  const database = library.open(path, readOnly);
  const real = realPathOf(path);
  if (real) {
    files.set(real, { library: library.name, connections: (files.get(real)?.connections ?? 0) + 1 });
    paths.set(database, real);
  }
  return database;
}

export function closeFile(library: Library, database: Handle): void {
  if (library.isOpen(database)) database.close();
  const path = paths.get(database) ?? "";
  const file = files.get(path);
  paths.delete(database);
  if (file && !--file.connections) files.delete(path);
}
