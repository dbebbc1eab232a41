// Keeps throwaway servers running until interrupted, and prints the variables that make the tests use them.
import { parseArgs } from "node:util";
import { engines, variable } from "./engines.js";
import { startServer } from "./index.js";

const { values, positionals } = parseArgs({ options: { durable: { type: "boolean" } }, allowPositionals: true });

try {
  await Promise.all(
    (positionals.length > 0 ? positionals : Object.keys(engines)).map(async (name) => {
      const { url } = await startServer(name, values);
      console.log(`export ${variable(name, "URL")}=${url}`);
    }),
  );
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
