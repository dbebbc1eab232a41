// Copies the built workspaces into the root's dist, which is what `strandwork` ships. The copies import each other as
// "#core" and the like, so that no package manager has a name of ours to look for in a registry.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix, relative } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** At the start of a string, and not in a comment. */
const scope = /(?<=["`])@strandwork\/(?<!^ *\/?\*.*)/gm;

function write(path, text) {
  mkdirSync(dirname(join(dist, path)), { recursive: true });
  writeFileSync(join(dist, path), text);
}

function copyWorkspace(folder) {
  const { name, exports } = manifestIn(folder);
  const short = posix.basename(name);
  const built = join(folder, "dist");
  for (const file of readdirSync(built, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())) {
    const path = join(file.parentPath, file.name);
    write(join(short, relative(built, path)), readFileSync(path, "utf8").replace(scope, "#"));
  }
  // "#core/testing" means core/testing.js, so such a file leads on to each export that lies elsewhere.
  for (const [subpath, { default: target }] of Object.entries(exports).filter(([, target]) => target.default)) {
    const alias = posix.join(short, subpath);
    const real = posix.join(short, posix.relative("dist", target));
    if (real === `${alias}.js`) continue;
    const text = `export * from "./${posix.relative(posix.dirname(alias), real)}";\n`;
    for (const extension of [".js", ".d.ts"]) write(alias + extension, text);
  }
}

export function assemble() {
  rmSync(dist, { recursive: true, force: true });
  const packages = readdirSync(join(root, "packages")).map((name) => join(root, "packages", name));
  for (const folder of [...packages, join(root, "conformance-tests")]) copyWorkspace(folder);
}
