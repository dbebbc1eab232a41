// knex requires the driver of every database that it knows, so an application's bundler would fail on those that are
// not installed. Strandwork only builds SQL with it, and so ships a copy that has no drivers.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const drivers = /^(better-sqlite3|mariadb|mysql2?|oracledb|pg|pg-native|pg-query-stream|sqlite3|tedious)(\/|$)/;
const withoutDrivers = {
  name: "without-drivers",
  setup(bundler) {
    bundler.onResolve({ filter: drivers }, () => ({ path: "driver", namespace: "left-out" }));
    bundler.onLoad({ filter: /^/, namespace: "left-out" }, () => ({ contents: "" }));
  },
};

function licenceOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} has no licence file to ship with its code`);
  return `/*! ${name} ${version}\n\n${readFileSync(join(folder, file), "utf8").replaceAll("*/", "* /")}*/\n`;
}

const { metafile, outputFiles } = await build({
  entryPoints: ["src/stores/bundled-knex.cts"],
  bundle: true,
  platform: "node",
  target: "node20",
  metafile: true,
  write: false,
  plugins: [withoutDrivers],
});
const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
writeFileSync("dist/stores/bundled-knex.cjs", [...new Set(folders)].map(licenceOf).join("") + outputFiles[0].text);
