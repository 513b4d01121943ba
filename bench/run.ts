// npm run bench -- CORPUS_DIR [SECTION...] [--write]
// Each section is a script here that prints Markdown. --write puts it into docs/benchmarks.md.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { doctor } from '../src/engine/index.js';

const PAGE = 'docs/benchmarks.md';
const QUICK_SECTIONS = ['sizes', 'speed', 'gpx'];
const SECTION = /<!-- ([a-z-]+) -->\n[^]*?<!-- end -->/g;

const { values, positionals } = parseArgs({
  options: { write: { type: 'boolean' } },
  allowPositionals: true,
});
const [corpus, ...asked] = positionals;
const known = Array.from(
  readFileSync(PAGE, 'utf8').matchAll(SECTION),
  ([, name = '']) => name,
).filter((name) => name !== 'machine');
if (corpus === undefined || !asked.every((name) => name === 'all' || known.includes(name))) {
  console.error(`usage: npm run bench -- CORPUS_DIR [all | ${known.join(' | ')}]... [--write]`);
  process.exit(2);
}

async function show(section: string, markdown: string): Promise<void> {
  const style = { ...(await resolveConfig(PAGE)), parser: 'markdown' };
  console.log(await format(`## ${section}\n\n${markdown}`, style));
  if (!values.write) return;
  const page = readFileSync(PAGE, 'utf8').replace(SECTION, (old, name) =>
    name === section ? `<!-- ${name} -->\n\n${markdown}\n\n<!-- end -->` : old,
  );
  writeFileSync(PAGE, await format(page, style));
}

const { instructionSet, node, platform } = await doctor();
const zstd = /v[\d.]+/.exec(execFileSync('zstd', ['--version'], { encoding: 'utf8' }))?.[0];
await show(
  'machine',
  `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${instructionSet} kernels, ` +
    `${Math.round(totalmem() / 2 ** 30)} GiB of memory; ${platform}, Node ${node}, zstd ${zstd}.`,
);
for (const section of asked.includes('all') ? known : asked.length > 0 ? asked : QUICK_SECTIONS) {
  const markdown = execFileSync(
    process.execPath,
    ['--import', 'tsx', `bench/${section}.ts`, corpus],
    {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'inherit'],
      env: { ...process.env, COLDFRAME_BENCH_WRITE: values.write ? '1' : '' },
    },
  );
  await show(section, markdown);
}
