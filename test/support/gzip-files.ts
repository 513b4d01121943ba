import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cat, extract, pack, type CatOptions, type PackOptions } from '../../src/engine/index.js';
import { noise, scratchFolder, writeTree } from './files.js';
import { bytesOf, joined, niftiHeader } from './format-files.js';

/** One record. Strains share their bases, but for one in each few thousand. */
export function genome(length: number, strain = 0) {
  const bases = noise(length).map((byte, at) => {
    const isChanged = strain > 0 && at % (3000 + 7 * strain) === 0;
    return 'ACGT'.charCodeAt((byte + Number(isChanged)) % 4);
  });
  return Buffer.from(
    `>strain${strain}\n${Buffer.from(bases)
      .toString()
      .replace(/.{1,60}/g, '$&\n')}`,
  );
}

/** A smooth, slightly noisy volume with an empty border. */
export function scan(slices = 16) {
  const voxels = Int16Array.from(noise(64 * 64 * slices, 1), (byte, at) =>
    at % 64 < 12 ? 0 : 900 * Math.sin((at % 64) / 9) * Math.cos(at / 700) + (byte % 4),
  );
  return joined(niftiHeader({ sizes: [64, 64, slices] }), bytesOf(voxels));
}

export async function packFiles(files: Record<string, Uint8Array | string>, options?: PackOptions) {
  const folder = scratchFolder();
  const source = writeTree(join(folder, 'lab'), files);
  const archive = join(folder, 'a.cfa');
  const report = await pack([source], archive, options);
  const entry = (name: string) => report.entries.find(({ path }) => path === `lab/${name}`)!;
  return { folder, source, archive, report, entry };
}

/** Extracts an archive, and returns a reader of its files. */
export async function restore(archive: string) {
  const target = scratchFolder();
  const report = await extract(archive, target);
  return { target, report, read: (name: string) => readFileSync(join(target, 'lab', name)) };
}

export async function catOf(archive: string, name: string, options?: CatOptions) {
  const parts: Buffer[] = [];
  await cat(archive, `lab/${name}`, (part) => void parts.push(Buffer.from(part)), options);
  return Buffer.concat(parts);
}
