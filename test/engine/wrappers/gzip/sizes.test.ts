import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { pack } from '../../../../src/engine/index.js';
import {
  bgzf,
  gnuGzip,
  isInstalled,
  tool,
  zlib,
  zopfli,
  type Compressor,
} from '../../../support/compressors.js';
import { catOf, genome, packFiles, restore, scan } from '../../../support/gzip-files.js';

type Files = Record<string, Buffer>;

const corpus = process.env.COLDFRAME_CORPUS ?? '';
const PLAIN: Files = { 'a.fa': genome(120_000), 'b.fa': genome(120_000, 1), 'c.nii': scan() };

function zipped(files: Files, compress: Compressor): Files {
  return Object.fromEntries(
    Object.entries(files).map(([name, bytes]) => [`${name}.gz`, compress(bytes)]),
  );
}

/** The size of the archive, once its files have come back identical. */
async function archiveBytes(files: Files) {
  const { archive, report } = await packFiles(files);
  const { read } = await restore(archive);
  for (const [name, bytes] of Object.entries(files)) expect(read(name).equals(bytes)).toBe(true);
  return report.archiveBytes;
}

describe.skipIf(!isInstalled('python3'))('predictable files (skipped without python3)', () => {
  let plainBytes: number | undefined;

  it.each([
    ...[1, 6, 9].map((level) => [`GNU gzip -${level}`, gnuGzip(level)] as const),
    ...[1, 6, 9].map((level) => [`zlib at level ${level}`, zlib(level)] as const),
    ['BGZF written with zlib', bgzf] as const,
    ['Node', (content: Uint8Array) => gzipSync(content)] as const,
    ...['bgzip', 'igzip'].filter(isInstalled).map((name) => [name, tool(name, '-c')] as const),
  ])('from %s take at most 1.03 times the space of their content', async (_, compress) => {
    plainBytes ??= (await packFiles(PLAIN)).report.archiveBytes;
    expect(await archiveBytes(zipped(PLAIN, compress))).toBeLessThan(1.03 * plainBytes);
  });
});

describe('files from other compressors (each skipped where it is not installed)', () => {
  const log = Array.from({ length: 3000 }, (_, line) => `${line ** 2} sample ${line % 7} read\n`);
  const plain = { 'a.fa': genome(60_000), 'c.nii': scan(8), 'd.log': Buffer.from(log.join('')) };

  for (const [command, compress] of [
    ['pigz', tool('pigz', '-b', '32')],
    ['libdeflate-gzip', tool('libdeflate-gzip', '-c', '-12')],
    ['zopfli', zopfli],
  ] satisfies [string, Compressor][]) {
    it.skipIf(!isInstalled(command))(`from ${command} take no more room than stored`, async () => {
      vi.stubEnv('SOURCE_DATE_EPOCH', '1');
      // Each alone, so that one file's gain hides no other's loss.
      for (const [name, content] of Object.entries(plain)) {
        const bytes = compress(content);
        const { source, folder, archive, report } = await packFiles({ [`${name}.gz`]: bytes });
        const stored = await pack([source], join(folder, 'stored.cfa'), { gzip: 'store' });
        expect(report.entries.at(-1)!.frameBytes).toBeLessThanOrEqual(
          stored.entries.at(-1)!.frameBytes,
        );
        expect((await catOf(archive, `${name}.gz`)).equals(bytes)).toBe(true);
      }
    });
  }
});

it.skipIf(!corpus)(
  'real files take within 3% of the space of their content (needs COLDFRAME_CORPUS)',
  async () => {
    const folder = join(corpus, 'gz');
    const files = readdirSync(folder).map(
      (name) => [name, readFileSync(join(folder, name))] as const,
    );
    const plain = files.map(([name, bytes]) => [name.slice(0, -3), gunzipSync(bytes)] as const);
    const { report } = await packFiles(Object.fromEntries(plain));
    expect(await archiveBytes(Object.fromEntries(files))).toBeLessThan(1.03 * report.archiveBytes);
  },
);
