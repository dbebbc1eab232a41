// Compiles every `ts` block of the Markdown files as a module of its own, and checks that their relative links resolve.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { blocksOf, compile } from "./compile.js";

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

const blocks = pages.flatMap(blocksOf);
const { status, output } = compile(blocks);

process.stderr.write(output);
for (const problem of brokenLinks) console.error(problem);
if (status !== 0 || brokenLinks.length > 0) process.exitCode = 1;
else console.log(`${blocks.length} code blocks compile, and the links of ${pages.length} pages resolve.`);
