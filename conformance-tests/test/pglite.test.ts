import { PGlite } from "@electric-sql/pglite";
import { createSubject } from "@strandwork/adapter-postgres/conformance";
import { defineDriverSuite } from "./part-of-suite.js";

defineDriverSuite("PGlite", async () => {
  const pglite = await PGlite.create();
  return { ...(await createSubject({ pglite })), destroy: () => pglite.close() };
});
