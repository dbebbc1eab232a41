import type { Driver } from "@strandwork/sql";

const names: Record<number, string> = { 1: "ERROR", 5: "BUSY", 8: "READONLY", 10: "IOERR", 13: "FULL", 15: "PROTOCOL" };

/** The name of an error's result code, such as `SQLITE_BUSY`. A caller's wrapper may throw another library's errors. */
export function codeNameOf(driver: Driver, error: unknown): string {
  if (Object(error) !== error) return "";
  const code = driver.errorCode(error) ?? (error as { code?: unknown }).code;
  // An extended code has the primary one in its lowest byte.
  return typeof code === "number" ? `SQLITE_${names[code & 0xff] ?? code}` : String(code);
}

export const isBusy = (driver: Driver, error: unknown) => /^SQLITE_(BUSY|PROTOCOL)/.test(codeNameOf(driver, error));
