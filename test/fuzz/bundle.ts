// Bundles the TypeScript fuzzers as build/fuzz.mjs, with a counter on each branch of the product.
// The last error that the product caught is kept too, as it may explain a finding.
import { readFileSync, readdirSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import ts from 'typescript';

const CHOICES = [
  ts.SyntaxKind.AmpersandAmpersandToken,
  ts.SyntaxKind.BarBarToken,
  ts.SyntaxKind.QuestionQuestionToken,
];
let branches = 0;

/** The parts of a node that may or may not run. */
function branchesOf(node: ts.Node): (ts.Node | undefined)[] {
  if (ts.isIfStatement(node)) return [node.thenStatement, node.elseStatement];
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  if (ts.isBinaryExpression(node) && CHOICES.includes(node.operatorToken.kind)) return [node.right];
  if (ts.isIterationStatement(node, false)) return [node.statement];
  if (ts.isCaseOrDefaultClause(node)) return [node.statements.find(ts.isReturnStatement)];
  if (ts.isCatchClause(node)) return [node.block];
  return ts.isFunctionLike(node) && 'body' in node ? [node.body] : [];
}

/** Every line keeps its number. */
function withCounters(path: string, text: string) {
  let [output, copied] = ['', 0];
  const insert = (at: number, code: string) => {
    output += text.slice(copied, at) + code;
    copied = at;
  };
  const visit = (node: ts.Node, isBranch: boolean) => {
    const [counter, isBlock] = [isBranch && `branchCounts[${branches++}]++`, ts.isBlock(node)];
    const [open, close] = ts.isStatement(node) ? [`{${counter};`, '}'] : [`(${counter},`, ')'];
    if (counter && isBlock) insert(node.getStart() + 1, `${counter};`);
    else if (counter) insert(node.getStart(), open);
    const caught = isBlock && ts.isCatchClause(node.parent) && node.parent.variableDeclaration;
    if (caught) insert(node.getStart() + 1, `globalThis.lastCaught = ${caught.name.getText()};`);
    const own = branchesOf(node);
    node.forEachChild((child) => visit(child, own.includes(child)));
    if (counter && !isBlock) insert(node.end, close);
  };
  visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true), false);
  return output + text.slice(copied);
}

function load({ path }: { path: string }) {
  const text = readFileSync(path, 'utf8')
    .replaceAll('import.meta.dirname', JSON.stringify(dirname(path)))
    .replaceAll('import.meta.url', JSON.stringify(pathToFileURL(path)));
  const contents = path.startsWith(resolve('src')) ? withCounters(path, text) : text;
  return { contents, loader: 'ts' as const };
}

const targets = readdirSync('test/fuzz/targets').map(
  (file) => `'${basename(file, '.ts')}': () => import('./targets/${file}')`,
);
await build({
  stdin: {
    contents: `import { main } from './main.ts'; await main({ ${targets.join()} });`,
    resolveDir: 'test/fuzz',
  },
  outfile: 'build/fuzz.mjs',
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
  sourcemap: true,
  banner: { js: 'globalThis.branchCounts = new Uint32Array(2 ** 16);' },
  plugins: [{ name: 'counters', setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, load) }],
});
