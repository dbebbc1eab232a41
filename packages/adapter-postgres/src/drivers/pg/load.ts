import { UnsupportedError } from "@strandwork/core";
import type pg from "pg";

/** On first use, since an application on another library has no pg. Inside `try`, a bundler lets it be missing too. */
export async function loadPg(): Promise<typeof pg> {
  try {
    return (await import("pg")).default;
  } catch (error) {
    if (!/Cannot find (package|module) ['"]pg['"]/.test((error as Error).message)) throw error;
    throw new UnsupportedError("pg", "The postgres driver is not installed. Run: npm install pg");
  }
}
