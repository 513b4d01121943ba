// Writes the golden archives again: npm run goldens.
// Once a format is released its archives must stay, so from then on only add to them.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MALFORMED, forge } from './malformed.js';
import { VALID, contentsOf } from './valid.js';

process.env.SOURCE_DATE_EPOCH = '1000000000';
process.umask(0o022);

function emptyFolder(name: string) {
  const folder = join(import.meta.dirname, name);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder);
  return folder;
}

const valid = emptyFolder('valid');
const expected: Record<string, unknown> = {};
for (const [name, recipe] of Object.entries(VALID)) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'coldframe-golden-'));
  await recipe(folder, join(valid, `${name}.cfa`));
  // From the sources, so that no decoder has a say in what is right.
  expected[name] = contentsOf(folder);
  fs.rmSync(folder, { recursive: true });
}
fs.writeFileSync(join(valid, 'contents.json'), `${JSON.stringify(expected, null, 2)}\n`);

const malformed = emptyFolder('malformed');
for (const [name, [, changes]] of Object.entries(MALFORMED)) {
  fs.writeFileSync(join(malformed, `${name}.cfa`), forge(changes()));
}
