import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { cat, extract, pack, type CatOptions, type PackOptions } from '../../src/engine/index.js';
import { noise, scratchFolder, snapshot, writeTree } from './files.js';

export const MIB = 1024 * 1024;

export function randomBases(length: number, seed = 0) {
  const letters = Buffer.from('ACGT');
  return Buffer.from(noise(length, seed).map((byte) => letters[byte & 3]!)).toString('latin1');
}

function otherStrand(bases: string) {
  return Array.from(bases, (base) => 'TGCA'['ACGT'.indexOf(base)])
    .reverse()
    .join('');
}

/** Changes about one base in `spacing`. */
export function mutated(bases: string, seed: number, spacing = 1000) {
  const bytes = Buffer.from(bases, 'latin1');
  const random = noise(4 * Math.ceil(bases.length / spacing), seed);
  for (let at = 0; at < random.length; at += 4) {
    const position = random.readUInt32LE(at) % bytes.length;
    bytes.write(bases[position] === 'A' ? 'G' : 'A', position);
  }
  return bytes.toString('latin1');
}

export function record(header: string, residues: string, width = 60) {
  return `>${header}\n${residues.replace(new RegExp(`.{1,${width}}`, 'g'), '$&\n')}`;
}

/** Each descends from the one before, and every third lies on the other strand. */
export function lineage(count: number, length: number) {
  let genome = randomBases(length);
  return Array.from({ length: count }, (_, index) => {
    genome = mutated(genome, index + 1);
    return index % 3 === 2 ? otherStrand(genome) : genome;
  });
}

export function filesOf(texts: (string | Uint8Array)[], first = 0) {
  return Object.fromEntries(texts.map((text, index) => [`g${first + index + 100}.fa`, text]));
}

export async function expectRestored(archive: string, source: string) {
  const target = scratchFolder();
  await extract(archive, target);
  const contents = (folder: string) => snapshot(folder, { attributes: false });
  expect(contents(join(target, 'in'))).toEqual(contents(source));
}

/** Packs files as the folder `in`, and shows that they come back with no fallback. */
export async function packed(files: Record<string, string | Uint8Array>, options?: PackOptions) {
  const folder = scratchFolder();
  const source = writeTree(join(folder, 'in'), files);
  const archive = join(folder, 'a.cfa');
  const report = await pack([source], archive, { threads: 2, parity: 0, ...options });
  await expectRestored(archive, source);
  const entries = report.entries.filter(({ type }) => type === 'file');
  expect(entries.flatMap(({ warnings }) => warnings)).toEqual([]);
  return { source, archive, report, entries, bytes: fs.statSync(archive).size };
}

export async function catText(archive: string, path: string, options?: CatOptions) {
  let text = '';
  await cat(archive, path, (part) => void (text += Buffer.from(part).toString('latin1')), options);
  return text;
}
