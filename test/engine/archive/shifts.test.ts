import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { extract, framesOf, pack, verify } from '../../../src/engine/index.js';
import { golden } from '../../receiver/decoders.js';
import { noise, scratchFolder, writeTree } from '../../support/files.js';
import { deleted, inserted, together } from '../../support/harm.js';
import { ONE_THREAD, expectMended, harmedCopy, protectedArchive } from '../../support/protected.js';

describe('a copy that has lost or gained bytes', () => {
  it('is mended, though the frames that they lie in are far larger than the repair data', async () => {
    const { archive } = await protectedArchive(3_000_000);
    const harms = {
      'first byte': deleted(0, 1),
      'byte in front': inserted(0, Buffer.of(7)),
      'dropped sector': deleted(700_000, 512),
      'three in one frame': together(
        deleted(1_200_000, 512),
        inserted(800_000, noise(3)),
        deleted(300_000, 1),
      ),
      'two that cancel out': together(inserted(1_000_000, noise(1)), deleted(200_000, 1)),
      'in data and in repair data': together(
        deleted(3_100_000, 512),
        deleted(2_000_000, 512),
        deleted(0, 1),
      ),
    };
    for (const [name, harm] of Object.entries(harms)) await expectMended(archive, harm, name);
  });

  it.each(['parity', 'commits'])('is mended in format 1: %s.cfa', async (name) => {
    const archive = join(scratchFolder(), 'copy.cfa');
    fs.copyFileSync(golden(`valid/${name}.cfa`), archive);
    for (const harm of [deleted(0, 1), deleted(1500, 1), inserted(2000, noise(512))]) {
      await expectMended(archive, harm);
    }
  });

  it('loses only the frames that they touch, without repair data', async () => {
    const folder = scratchFolder();
    const files = Object.fromEntries(
      [...'abcdefghijklmnop'].map((name, seed) => [name, noise(300_000, seed)]),
    );
    const archive = join(folder, 'a.cfa');
    await pack([writeTree(join(folder, 'lab'), files)], archive, { parity: 0 });
    const inside = async (name: string) =>
      (await framesOf(archive, `lab/${name}`))[0]!.offset + 999;
    const [c, k] = [await inside('c'), await inside('k')];
    for (const harm of [
      together(deleted(k, 512), inserted(c, noise(1)), deleted(0, 1)),
      together(deleted(k, 1), inserted(c, noise(1))),
    ]) {
      const { damaged } = harmedCopy(archive, harm);
      const { failed, damage } = await extract(damaged, scratchFolder(), { threads: 2 });
      expect(failed.map(({ path }) => path)).toEqual(['lab/c', 'lab/k']);
      expect(
        damage
          .concat((await verify(damaged, ONE_THREAD)).damage)
          .map(({ what }) => what)
          .join(),
      ).toContain('gained 1 byte');
    }
  });
});
