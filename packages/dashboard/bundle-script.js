// The page's script ships as a string in a module. A file would have to be found by path, which fails once an
// application has bundled Strandwork.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

// A browser turns CRLF into LF before it checks the script's hash.
const licence = readFileSync(new URL("../LICENSE", import.meta.resolve("idiomorph")), "utf8").replaceAll("\r", "");

const { outputFiles } = await build({
  entryPoints: ["src/browser/page/main.ts"],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  banner: { js: `/*! Includes idiomorph, under this licence:\n\n${licence}*/` },
  write: false,
});
writeFileSync("dist/browser/script.js", `export const script = ${JSON.stringify(outputFiles[0].text)};\n`);
