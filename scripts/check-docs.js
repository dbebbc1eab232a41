// Compiles every `ts` block of the Markdown files as a module of its own, and checks that their relative links resolve.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const pages = [
  "README.md",
  ...readdirSync("docs").map((name) => `docs/${name}`),
  ...readdirSync("packages").map((name) => `packages/${name}/README.md`),
  "conformance-tests/README.md",
]
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ path, text: readFileSync(path, "utf8") }));

const withoutCode = (text) => text.replace(/^```.*?^```/gms, "");

const anchorsOf = (text) =>
  [...withoutCode(text).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w\- ]/g, "")
      .replaceAll(" ", "-"),
  );

function resolves(page, link) {
  const [file, anchor] = link.split("#");
  const target = file ? join(dirname(page), file) : page;
  return existsSync(target) && (!anchor || anchorsOf(readFileSync(target, "utf8")).includes(anchor));
}

const brokenLinks = pages.flatMap(({ path, text }) =>
  [...withoutCode(text).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)]
    .filter(([, link]) => !resolves(path, link))
    .map(([, link]) => `${path}: broken link to ${link}`),
);

// Each is padded to its place in the page, so that the compiler's line numbers are the page's.
const blocks = pages.flatMap(({ path, text }) =>
  [...text.matchAll(/^ *```ts\n(.*?)^ *```/gms)].map((match) => ({
    path,
    code: `${"\n".repeat(text.slice(0, match.index).split("\n").length)}${match[1]}export {};\n`,
  })),
);

// Inside the checkout, where "strandwork" resolves to the root package's own exports.
const folder = mkdtempSync(".docs-check-");
for (const [i, { code }] of blocks.entries()) writeFileSync(join(folder, `${i}.ts`), code);
writeFileSync(
  join(folder, "tsconfig.json"),
  JSON.stringify({
    extends: "../tsconfig.base.json",
    compilerOptions: { noEmit: true, declaration: false, rootDir: ".." },
    include: ["*.ts"],
  }),
);
const tsc = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", folder, "--pretty", "false"], {
  encoding: "utf8",
});
rmSync(folder, { recursive: true });

process.stderr.write(tsc.stdout.replace(/^\.docs-check-\w+[\\/](\d+)\.ts/gm, (_, i) => blocks[i].path) + tsc.stderr);
for (const problem of brokenLinks) console.error(problem);
if (tsc.status !== 0 || brokenLinks.length > 0) process.exitCode = 1;
else console.log(`${blocks.length} code blocks compile, and the links of ${pages.length} pages resolve.`);
