import type { Client } from "@strandwork/core";
import type { Finding } from "@strandwork/core/backend";
import { quote } from "../terminal/text.js";

/** Stored schedules whose zone or expression probably does not mean what its author meant. */
export async function doubtfulSchedules(client: Client): Promise<Finding[]> {
  return (await client.schedules.list()).flatMap(({ name, warnings = [] }) =>
    warnings.map((warning) => ({
      check: "schedules",
      level: "warning",
      message: `Schedule ${quote(name)} may fire at the wrong times. Set it again with another ${warning}`,
    })),
  );
}
