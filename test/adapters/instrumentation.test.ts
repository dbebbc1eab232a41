import { describe, expect, test } from "vitest";
import { servers, startProgram, storeFor } from "./support.js";

describe.for(servers)("OpenTelemetry's instrumentation of the driver, on $name", (database) => {
  const choices = [{}, { addSqlCommenterCommentToQueries: true }];
  if (database.name === "postgres") choices.push({ enableTraceContextPropagation: true });

  test.for(choices.map((options) => JSON.stringify(options)))("changes no outcome with %s", async (options) => {
    const { reports, ended } = startProgram("instrumented", [(await storeFor(database)).url, options]);
    expect(await ended).toBe(0);
    expect(reports).toEqual([{ late: "ValidationError", credits: [1, 2, 3], receipts: 3, traced: true }]);
  });
});
