import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { pack } from '../../src/engine/index.js';
import { noise, scratchFolder, writeTree } from './files.js';
import { HAS_ANY_NAMES, HAS_LINKS } from './platform.js';

export const hasProgram = (name: string) => !spawnSync(name, ['--help']).error;

export function run(command: string[], input?: Uint8Array) {
  const env = { ...process.env, LC_ALL: 'C.UTF-8' };
  const { status, stderr } = spawnSync(command[0]!, command.slice(1), { env, input });
  return { status, problems: String(stderr) };
}

/** A folder with all that tar and zip must take care over, and its archive. */
export async function awkwardArchive() {
  const folder = scratchFolder();
  const long = `${'d'.repeat(200)}/${'e'.repeat(200)}/${'f'.repeat(250)}`;
  const source = writeTree(join(folder, 'lab'), {
    'a/large.bin': Buffer.concat([noise(1_300_000), Buffer.alloc(1_300_000, 'ACGT')]),
    'a/block.bin': noise(512, 1),
    'a.txt': 'sorts between a and what it holds',
    'dated/inner/note': 'in a folder with a time of its own',
    'Müller 患者.edf': 'not ASCII',
    [`${'n'.repeat(95)}`]: 'fills the field',
    [`${'n'.repeat(96)}`]: 'one more',
    [long]: 'long',
    empty: '',
    'run.sh': '#!/bin/sh',
  });
  const at = (name: string) =>
    Buffer.concat([Buffer.from(`${source}/`), Buffer.from(name, 'latin1')]);
  if (HAS_ANY_NAMES) {
    fs.writeFileSync(at('back\\slash'), 'b');
    fs.writeFileSync(at(' spaces '), 's');
    fs.writeFileSync(at('latin-\xe9\xff'), 'not UTF-8');
    fs.symlinkSync(Buffer.from('latin-\xe9\xff', 'latin1'), at('to-latin'));
  }
  if (HAS_LINKS) fs.symlinkSync(long, at('to-long'));
  fs.linkSync(at('a/block.bin'), at('same-inode'));
  fs.mkdirSync(at('hollow'), 0o700);
  fs.chmodSync(at('run.sh'), 0o751);
  fs.utimesSync(at('a.txt'), 1, 1_000_000_001);
  fs.utimesSync(at('dated'), 1, 1_234_567_890.5);
  const archive = join(folder, 'lab.cfa');
  await pack([source], archive);
  return { folder, source, archive };
}
