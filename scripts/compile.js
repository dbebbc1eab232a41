import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

/** The `ts` blocks of a Markdown page. Each is padded to its place, so that the compiler's line numbers are the page's. */
export const blocksOf = ({ path, text }) =>
  [...text.matchAll(/^ *```ts\n(.*?)^ *```/gms)].map((match) => ({
    path,
    code: `${"\n".repeat(text.slice(0, match.index).split("\n").length)}${match[1]}export {};\n`,
  }));

/** Type-checks each block as a module of its own, and the `files` at those paths, against the built packages. */
export function compile(blocks, files = []) {
  // Inside the checkout, where "strandwork" resolves to the root package's own exports.
  const folder = mkdtempSync(join(root, ".docs-check-"));
  for (const [i, { code }] of blocks.entries()) writeFileSync(join(folder, `${i}.ts`), code);
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({
      extends: "../tsconfig.base.json",
      compilerOptions: { noEmit: true, declaration: false, rootDir: ".." },
      include: ["*.ts"],
      files,
    }),
  );
  const tsc = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", folder, "--pretty", "false"], {
    cwd: root,
    encoding: "utf8",
  });
  rmSync(folder, { recursive: true });
  const output = tsc.stdout.replace(/^\.docs-check-\w+[\\/](\d+)\.ts/gm, (_, i) => blocks[i].path) + tsc.stderr;
  return { status: tsc.status, output };
}
