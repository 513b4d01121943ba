// Writes the golden archives that are not there yet: npm run goldens. It never replaces one.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encrypted } from './encrypted.js';
import { MALFORMED, forge } from './malformed.js';
import { MALFORMED_SETS } from './malformed-sets.js';
import { SETS } from './sets.js';
import { VALID, contentsOf } from './valid.js';

process.env.SOURCE_DATE_EPOCH = '1000000000';
process.umask(0o022);

/** `expected` gives what an archive must restore. It is taken from the sources, so that no decoder has a say. */
async function makeAll<Result>(
  within: string,
  ending: string,
  recipes: Record<string, (folder: string, archive: string) => Promise<Result>>,
  expected: (folder: string, result: Result) => unknown,
) {
  const contentsPath = join(import.meta.dirname, within, 'contents.json');
  const contents = JSON.parse(fs.readFileSync(contentsPath, 'utf8'));
  for (const [name, recipe] of Object.entries(recipes)) {
    const archive = join(import.meta.dirname, within, name + ending);
    if (fs.existsSync(archive)) continue;
    const folder = fs.mkdtempSync(join(tmpdir(), 'coldframe-golden-'));
    contents[name] = expected(folder, await recipe(folder, archive));
    fs.rmSync(folder, { recursive: true });
  }
  fs.writeFileSync(contentsPath, `${JSON.stringify(contents, null, 2)}\n`);
}

await makeAll('valid', '.cfa', VALID, contentsOf);
await makeAll('sets', '.cfs', SETS, (_, states) => states);

for (const [name, [, files]] of Object.entries(MALFORMED_SETS)) {
  const set = join(import.meta.dirname, 'malformed', `${name}.cfs`);
  if (fs.existsSync(set)) continue;
  fs.mkdirSync(set);
  for (const [file, bytes] of Object.entries(files())) fs.writeFileSync(join(set, file), bytes);
}

for (const [name, [, changes]] of Object.entries(MALFORMED)) {
  const archive = join(import.meta.dirname, 'malformed', `${name}.cfa`);
  if (!fs.existsSync(archive)) fs.writeFileSync(archive, forge(changes()));
}

const encryptedArchive = join(import.meta.dirname, 'encrypted.cfa');
if (!fs.existsSync(encryptedArchive)) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'coldframe-golden-'));
  await encrypted(folder, encryptedArchive);
  fs.rmSync(folder, { recursive: true });
}
