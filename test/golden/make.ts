// Writes the golden archives that are not there yet: npm run goldens. It never replaces one.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encrypted } from './encrypted.js';
import { MALFORMED, forge } from './malformed.js';
import { VALID, contentsOf } from './valid.js';

process.env.SOURCE_DATE_EPOCH = '1000000000';
process.umask(0o022);

const contentsPath = join(import.meta.dirname, 'valid/contents.json');
const contents = JSON.parse(fs.readFileSync(contentsPath, 'utf8'));
for (const [name, recipe] of Object.entries(VALID)) {
  const archive = join(import.meta.dirname, 'valid', `${name}.cfa`);
  if (fs.existsSync(archive)) continue;
  const folder = fs.mkdtempSync(join(tmpdir(), 'coldframe-golden-'));
  await recipe(folder, archive);
  // From the sources, so that no decoder has a say in what is right.
  contents[name] = contentsOf(folder);
  fs.rmSync(folder, { recursive: true });
}
fs.writeFileSync(contentsPath, `${JSON.stringify(contents, null, 2)}\n`);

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
