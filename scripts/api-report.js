// Writes api-report.md from the built declarations. With --check it writes nothing, and fails if the report is stale.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { SyntaxKind } from "typescript/ast";
import { API, ModuleKind, SymbolFlags } from "typescript/sync";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { check } = parseArgs({ options: { check: { type: "boolean" } } }).values;
const reportPath = "api-report.md";

const entries = Object.entries(JSON.parse(readFileSync("package.json", "utf8")).exports)
  .filter(([, target]) => target.types)
  .map(([path, target]) => ({ name: `strandwork${path.slice(1)}`, types: resolve(target.types) }));

const api = new API({ cwd: process.cwd() });
const program = api.createProgram(
  entries.map((entry) => entry.types),
  { module: ModuleKind.NodeNext, strict: true, types: ["node"] },
);
const { checker } = program.getProject();

const targetOf = (symbol) => (symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);

/** The statements of this repository that declare the symbol, at the top of a file or of a `declare module`. */
function statementsOf(symbol) {
  return targetOf(symbol)
    .declarations.map((handle) => handle.resolve())
    .filter((node) => node.kind !== SyntaxKind.SourceFile && !node.getSourceFile().fileName.includes("/node_modules/"))
    .map((node) => {
      while (![SyntaxKind.SourceFile, SyntaxKind.ModuleBlock].includes(node.parent.kind)) node = node.parent;
      return node;
    });
}

function identifiersIn(node, found = []) {
  if (node.kind === SyntaxKind.Identifier) found.push(node);
  node.forEachChild((child) => void identifiersIn(child, found));
  return found;
}

/** Without comments, private members and paths, so that only what a user can depend on makes a diff. */
const textOf = (statement) =>
  statement
    .getText()
    .replace(/^ *\/\*\*.*?\*\/\n/gms, "")
    .replace(/^ *(#private|private (?!constructor).*);\n/gm, "")
    .replace(/import\("(\.|@strandwork\/)[^"]*"\)\./g, "")
    .replace(/^(export )?(declare )?/, "");

/** Every statement that an export reaches. */
const reached = new Map();

function reach(symbol) {
  for (const statement of statementsOf(symbol)) {
    const id = `${statement.getSourceFile().fileName}:${statement.pos}`;
    if (reached.has(id)) continue;
    const text = textOf(statement);
    reached.set(id, { name: text.match(/^(?:abstract )?\w+ ([\w$]+)/)[1], text });
    for (const used of checker.getSymbolAtLocation(identifiersIn(statement))) if (used) reach(used);
  }
}

async function listExports({ name, types }) {
  const values = await import(name);
  const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(types)));
  for (const symbol of symbols) reach(symbol);
  const lines = symbols
    .map((symbol) => ({ exported: symbol.name, declared: targetOf(symbol).name }))
    .sort((a, b) => a.exported.localeCompare(b.exported, "en"))
    .map(({ exported, declared }) => {
      const renaming = declared === exported ? "" : `${declared} as `;
      return `${exported in values ? "" : "type "}${renaming}${exported}\n`;
    });
  return `## ${name}\n\n\`\`\`text\n${lines.join("")}\`\`\`\n`;
}

const sections = [];
for (const entry of entries) sections.push(await listExports(entry));
api.close();

// Overloads share a name, and keep their order.
const declarations = [...reached.values()].sort((a, b) => a.name.localeCompare(b.name, "en"));
const biome = ["node_modules/@biomejs/biome/bin/biome", "format", "--stdin-file-path=report.d.ts"];
const input = declarations.map(({ text }) => `declare ${text}\n`).join("\n");
const formatted = execFileSync(process.execPath, biome, { input, encoding: "utf8" }).replace(/^declare /gm, "");

const report = `# API report

What each entry exports, then every declaration that those exports reach. \`npm run api-report\` writes this file.
A line that is removed or changed here can break a user's program.

${sections.join("\n")}
## Declarations

\`\`\`ts
${formatted}\`\`\`
`;

if (!check) {
  writeFileSync(reportPath, report);
} else if (readFileSync(reportPath, "utf8") === report) {
  console.log(`${reportPath} is up to date: ${entries.length} entries, ${declarations.length} declarations.`);
} else {
  spawnSync("diff", ["-u", reportPath, "-"], { input: report, stdio: ["pipe", "inherit", "inherit"] });
  console.error(
    `The exported types differ from ${reportPath}. If no user's program breaks, run \`npm run api-report\`.`,
  );
  process.exitCode = 1;
}
