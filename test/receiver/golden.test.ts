import * as fs from 'node:fs';
import { join, parse } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sha256 } from '../../src/engine/base/bytes.js';
import { parseRecipe } from '../../src/engine/codecs/chunks/recipe.js';
import { TRANSFORMS } from '../../src/engine/codecs/registry.js';
import type { FrameNode } from '../../src/engine/frames/node.js';
import { add, remove, verify, withArchive } from '../../src/engine/index.js';
import { CODED_MODES } from '../../src/engine/modes.js';
import { FILTERS } from '../../src/engine/wrappers/filters.js';
import { CONTENT, MALFORMED, forge } from '../golden/malformed.js';
import { strain } from '../golden/samples.js';
import { contentsOf } from '../golden/valid.js';
import { scratchFolder, writeTree } from '../support/files.js';
import { inverted } from '../support/harm.js';
import { HAS_LINKS, needs } from '../support/platform.js';
import { expectMended } from '../support/protected.js';
import { decodedByReceiver, golden, restored } from './decoders.js';

const CONTENTS = JSON.parse(fs.readFileSync(golden('valid/contents.json'), 'utf8'));

/** Of the list of archives that each format version was released with. They never change. */
const LISTS = {
  'version-1.sha256': '6936fcf498adef1f3367b25c9520766a323a5e3b8830bbbb824d7592499ef972',
  'version-2.sha256': 'c0da2c0100d8f55f657e62db11c151d3a7898f3895cc03adc1d0158d8c142e58',
};
const WITHOUT_LINKS = /: it is a link, |^Not in the archive: |^Left out: |^Paths without their/;
const NEWER = [
  'version-3',
  'feature-in-header',
  'feature-in-root',
  'newer-type',
  'newer-mode',
  'unknown-transform',
  'newer-transform',
  'unknown-filter',
];

describe.each(['engine', 'receiver'] as const)('the %s', (decoder) => {
  it.each(Object.keys(CONTENTS))('restores %s.cfa', async (name) => {
    const { target, problems } = await restored(decoder, golden(`valid/${name}.cfa`));
    const [found, expected] = [contentsOf(target), CONTENTS[name]];
    // Where there are no links, each is either reported or has a file in its place.
    const links = HAS_LINKS
      ? []
      : Object.keys(expected).filter((path) => expected[path][0] === '-');
    for (const path of links) {
      expect(path in found || problems.join().includes(`${path}: it is a link`)).toBe(true);
      found[path] = expected[path];
    }
    expect(
      links.length > 0 ? problems.filter((line) => !WITHOUT_LINKS.test(line)) : problems,
    ).toEqual([]);
    expect(found).toEqual(expected);
  });

  it('restores the archive that the malformed ones are made from', async () => {
    const archive = join(scratchFolder(), 'sound.cfa');
    fs.writeFileSync(archive, forge());
    const { target, problems } = await restored(decoder, archive);
    expect(problems).toEqual([]);
    expect(fs.readFileSync(join(target, 'a'))).toEqual(CONTENT);
  });

  it.each(Object.keys(MALFORMED))('refuses %s.cfa', async (name) => {
    if (name === 'path-through-link') needs('links');
    const { around, target, problems } = await restored(decoder, golden(`malformed/${name}.cfa`));
    expect(problems.join('\n')).toMatch(MALFORMED[name]![0]);
    expect(fs.readdirSync(around).filter((entry) => entry !== 'target')).toEqual([]);
    expect(fs.existsSync(join(target, 'a'))).toBe(false);
  });

  it.each(NEWER)('does not call %s.cfa damaged', async (name) => {
    const { problems } = await restored(decoder, golden(`malformed/${name}.cfa`));
    expect(problems.join()).not.toMatch(/damage|lost/i);
  });
});

describe('the golden archives', () => {
  it.each(Object.entries(LISTS))('in %s are those that were released', (list, listHash) => {
    const hashOf = (name: string) => sha256(fs.readFileSync(golden(name))).toString('hex');
    expect(hashOf(list)).toBe(listHash);
    for (const line of fs.readFileSync(golden(list), 'utf8').trimEnd().split('\n')) {
      const [hash, path] = line.split('  ') as [string, string];
      expect(hashOf(path), path).toBe(hash);
      // The encrypted archive and the sets have tests of their own.
      if (path.split('/').length === 2)
        expect(path.startsWith('valid') ? CONTENTS : MALFORMED).toHaveProperty(parse(path).name);
    }
  });

  it('of format 2 hold all that it adds', async () => {
    const rootOf = (name: string) =>
      withArchive(golden(`valid/${name}.cfa`), {}, ({ last }) => last.commit.root);
    expect((await rootOf('journals')).journals).not.toHaveLength(0);
    expect((await rootOf('omissions')).omittedPages).toHaveLength(1);
    expect((await rootOf('format-2-commits')).earlier).toHaveLength(3);
    expect(await rootOf('upgraded')).toMatchObject({ header: [1, []], requires: ['format-2'] });
    const { content } = await withArchive(golden('valid/coding.cfa'), {}, (archive) =>
      archive.file('lab/signed.raw'),
    );
    expect(content.coding?.scores).not.toHaveLength(0);
  });

  it('use every transform', async () => {
    const steps = ({ transform, version, inputs }: FrameNode): string[] => [
      `${transform} ${version}`,
      ...inputs.flatMap(steps),
    ];
    const used = new Set<string>();
    for (const name of Object.keys(CONTENTS)) {
      await withArchive(golden(`valid/${name}.cfa`), {}, ({ frames, last }) => {
        for (const number of Array(last.commit.frameCount).keys()) {
          for (const step of steps(frames.parse(number).root)) used.add(step);
        }
      });
    }
    expect(used).toEqual(new Set(TRANSFORMS.map(({ name, version }) => `${name} ${version}`)));
  });

  it('use every filter', async () => {
    const filtersIn = (name: string) =>
      withArchive(golden(`valid/${name}.cfa`), {}, ({ frames, last }) =>
        Array.from({ length: last.commit.frameCount }, (_, number) => frames.parse(number).root)
          .filter(({ transform }) => transform === 'chunks')
          .flatMap(({ inputs }) => parseRecipe(decodedByReceiver(inputs[0]!)).forms)
          .flatMap(([, filters]) => filters.map(([filter]) => filter)),
      );
    const used = await Promise.all(Object.keys(CONTENTS).map(filtersIn));
    expect(new Set(used.flat())).toEqual(new Set(FILTERS.map(({ name }) => name)));
  });

  it('hold streams within streams', async () => {
    const { content } = await withArchive(golden('valid/containers.cfa'), {}, (archive) =>
      archive.file('lab/tar.gz of a zip of deflated DICOM/a.tar.gz'),
    );
    expect(content.expansion?.layers).toHaveLength(2);
  });

  it('can still be added to and removed from', async () => {
    const folder = scratchFolder();
    const archive = join(folder, 'copy.cfa');
    fs.copyFileSync(golden('valid/commits.cfa'), archive);
    await add(archive, [writeTree(join(folder, 'more'), { 'd.fa': strain(4) })], { threads: 1 });
    await remove(archive, ['lab/a.fa'], { threads: 1 });
    expect(await verify(archive, { threads: 1 })).toMatchObject({ ok: true, commit: 5, files: 4 });
  });

  it.each(CODED_MODES)('include frames in the mode %s', async (mode) => {
    const modes = await withArchive(golden(`valid/${mode}.cfa`), {}, ({ frames, last }) =>
      Array.from({ length: last.commit.frameCount }, (_, number) => frames.parse(number).mode),
    );
    expect(modes).toContain(mode);
  });

  it.each(['parity', 'commits', 'coding', 'format-2-commits', 'upgraded'])(
    'keep their repair data: %s.cfa',
    async (name) => {
      const archive = join(scratchFolder(), 'copy.cfa');
      fs.copyFileSync(golden(`valid/${name}.cfa`), archive);
      const { ok, protection } = await verify(archive, { threads: 1 });
      expect(ok).toBe(true);
      await expectMended(archive, inverted(1000, protection.survivesBytes));
    },
  );
});
