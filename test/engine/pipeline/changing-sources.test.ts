import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { add, info, pack, report, verify } from '../../../src/engine/index.js';
import { LongReading } from '../../../src/engine/pipeline/read/long-reading.js';
import { DiskInput } from '../../../src/engine/pipeline/scan/input.js';
import { BLOCK_BYTES } from '../../../src/engine/layout/shape.js';
import { noise, overwrite, reproducible, scratchFolder, writeTree } from '../../support/files.js';
import { smallEdf } from '../../support/format-files.js';
import { mutated, randomBases, record } from '../../support/genomes.js';
import { needs } from '../../support/platform.js';

describe.each(['pack', 'add'])('what changes after its turn in %s', (command) => {
  it.each(['packing', 'protecting', 'checking'])(
    'is in the archive for good: at %s',
    async (when) => {
      const folder = scratchFolder();
      const [source, archive] = [writeTree(join(folder, 's'), { a: 'a' }), join(folder, 'a.cfa')];
      if (command === 'add') await pack([source], archive);
      writeTree(source, { b: 'b' });
      const change = () =>
        fs.existsSync(join(source, 'late')) || writeTree(source, { a: 'changed', late: 'late' });
      const options =
        when === 'packing'
          ? { onFile: change }
          : { onProgress: ({ stage = '' }) => stage === when && change() };
      const made = await (command === 'add'
        ? add(archive, [source], options)
        : pack([source], archive, options));
      expect(made.omitted.map(({ path }) => path)).toEqual(['s/a', 's/late']);
      expect(await verify(archive)).toMatchObject({
        damage: [],
        omitted: made.omitted,
        digest: made.digest,
      });
      expect(String(Buffer.from((await report(archive, 'html')).bytes))).toContain(
        'keep the originals',
      );

      await add(archive, [source], { replace: true });
      expect((await info(archive)).omitted).toEqual([]);
    },
  );
});

it('records what an add could not take, though it took nothing', async () => {
  const folder = scratchFolder();
  const [source, archive] = [writeTree(join(folder, 's'), { a: 'a' }), join(folder, 'a.cfa')];
  await pack([source], archive);
  const onProgress = ({ stage = '' }) => stage === 'comparing' && writeTree(source, { late: '' });
  await add(archive, [source], { onProgress });
  expect((await info(archive)).omitted).toMatchObject([{ path: 's/late', missing: true }]);
});

/** Counts up in the first and last bytes of a mapped file. Its size and times stay as they are. */
const MAPPED_WRITER = `
import mmap, struct, sys
with open(sys.argv[1], 'r+b') as file:
    view = mmap.mmap(file.fileno(), 0)
    for count in range(1, 2**62):
        view[:8] = view[-8:] = struct.pack('<q', count)
        if count == 1: print(flush=True)
`;

it('does not pack a file that is being written through a mapping', async () => {
  needs('Unix tools');
  const folder = scratchFolder();
  const source = writeTree(join(folder, 's'), {
    mapped: Buffer.alloc(5 * BLOCK_BYTES),
    still: 'a',
  });
  const writer = spawn('python3', ['-c', MAPPED_WRITER, join(source, 'mapped')]);
  onTestFinished(() => void writer.kill());
  await once(writer.stdout, 'data');
  const { omitted, files } = await pack([source], join(folder, 'a.cfa'));
  expect([files, omitted]).toMatchObject([1, [{ path: 's/mapped', missing: true }]]);
});

/** Writes to a mapped file at once, and again when it is told to. */
const OBEDIENT_WRITER = `
import mmap, sys
with open(sys.argv[1], 'r+b') as file:
    view = mmap.mmap(file.fileno(), 0)
    view[:3] = b'old'
    print(flush=True)
    sys.stdin.readline()
    view[:3] = b'new'
    open(sys.argv[2], 'w').close()
`;
const EXT4_OR_XFS = [0xef53, 0x58465342];

it('records a write through a mapping after the file was read', async ({ skip }) => {
  needs('Unix tools');
  const folder = scratchFolder();
  if (!EXT4_OR_XFS.includes(fs.statfsSync(folder).type)) skip('It needs ext4 or XFS.');
  const [source, done] = [writeTree(join(folder, 's'), { mapped: '...' }), join(folder, 'done')];
  const writer = spawn('python3', ['-c', OBEDIENT_WRITER, join(source, 'mapped'), done]);
  onTestFinished(() => void writer.kill());
  await once(writer.stdout, 'data');
  // A file's times move in steps of some milliseconds.
  await setTimeout(20);
  const onFile = () => {
    writer.stdin.write('\n');
    while (!fs.existsSync(done));
  };
  const { omitted } = await pack([source], join(folder, 'a.cfa'), { onFile });
  expect(omitted).toMatchObject([{ path: 's/mapped', missing: true }]);
});

/** The file changes as each of its first `times` readings starts. */
function changesWhileRead(path: string, times: number, offset: number) {
  const spy = vi.spyOn(DiskInput.prototype, 'mayChangeUnseen');
  spy.mockImplementation(function (this: DiskInput) {
    if (this.location === path && times-- > 0) {
      overwrite(path, offset, Buffer.from('ACGT'[times & 3]!));
      fs.utimesSync(path, times, times);
    }
    return true;
  });
  onTestFinished(() => spy.mockRestore());
}

describe('a reading that is given up', () => {
  const neighbours = Object.fromEntries(
    [...'abxy'].map((name, seed) => [name, noise(400_000, seed)]),
  );
  const recording = Buffer.concat([smallEdf(), noise(2 * BLOCK_BYTES, 9)]);
  recording.write('-1      ', 236);

  it.each([
    ['plain bytes', noise(2 * BLOCK_BYTES + 5, 9)],
    ['a recording, whose header shares a frame', recording],
  ])('leaves no trace of %s', async (_, bytes) => {
    reproducible();
    const folder = scratchFolder();
    const source = writeTree(join(folder, 's'), {
      ...neighbours,
      'c.edf': smallEdf(),
      'm.edf': bytes,
    });
    changesWhileRead(join(source, 'm.edf'), 2, 9000);
    const retried = await pack([source], join(folder, 'retried.cfa'));
    const calm = await pack([source], join(folder, 'calm.cfa'));
    expect(retried).toMatchObject({ omitted: [], frames: calm.frames });
    expect(Math.abs(retried.archiveBytes - calm.archiveBytes)).toBeLessThan(2000);

    changesWhileRead(join(source, 'm.edf'), 3, 9000);
    const without = await pack([source], join(folder, 'without.cfa'), { parity: 0 });
    expect(without.omitted).toMatchObject([{ path: 's/m.edf' }]);
    expect(without.archiveBytes).toBeLessThan(1_610_000);
    for (const name of ['retried', 'without'])
      expect((await verify(join(folder, `${name}.cfa`))).ok).toBe(true);
  });

  async function expectNothingLostOrLeft(source: string, bytes: number) {
    const made = await pack([source], `${source}.cfa`, { parity: 0 });
    expect(made).toMatchObject({ omitted: [], originalBytes: 1_600_000 + bytes });
    expect(made.archiveBytes).toBeLessThan(made.originalBytes + 20_000);
    expect((await verify(`${source}.cfa`)).ok).toBe(true);
  }

  it('costs no other file, where a short file grows long', async () => {
    const source = writeTree(join(scratchFolder(), 's'), { ...neighbours, m: noise(7e6, 9) });
    const spy = vi.spyOn(DiskInput.prototype, 'mayChangeUnseen');
    spy.mockImplementation(function (this: DiskInput) {
      if (this.size === 7e6) fs.appendFileSync(this.location, noise(2e6, 10));
      return false;
    });
    onTestFinished(() => spy.mockRestore());
    await expectNothingLostOrLeft(source, 9e6);
  });

  it('leaves no trace of a long file that is cut short at the last moment', async () => {
    const source = writeTree(join(scratchFolder(), 's'), { ...neighbours, m: noise(30e6, 9) });
    const { finish } = LongReading.prototype;
    const spy = vi.spyOn(LongReading.prototype, 'finish');
    spy.mockImplementation(function (this: LongReading) {
      fs.truncateSync(join(source, 'm'), 1000);
      return finish.call(this);
    });
    onTestFinished(() => spy.mockRestore());
    await expectNothingLostOrLeft(source, 1000);
  });

  it('leaves no trace of a long file that turns out to be a duplicate', async () => {
    const bytes = Buffer.concat([noise(1e6, 9), Buffer.alloc(BLOCK_BYTES)]);
    const source = writeTree(join(scratchFolder(), 's'), {
      m: bytes,
      'm.gz': gzipSync(bytes, { level: 0 }),
    });
    const { archiveBytes } = await pack([source], `${source}.cfa`, { parity: 0 });
    expect(archiveBytes).toBeLessThan(1.1e6);
    expect((await verify(`${source}.cfa`)).ok).toBe(true);
  });

  it('leaves no trace of a genome, and no later one copies from it', async () => {
    const folder = scratchFolder();
    const long = randomBases(BLOCK_BYTES + 500_000, 1);
    const source = writeTree(join(folder, 's'), {
      'a.fa': record('a', randomBases(40_000, 2)),
      'm.fa': record('m', long),
      'z.fa': record('z', mutated(long.slice(0, 40_000), 3)),
    });
    changesWhileRead(join(source, 'm.fa'), 3, 20);
    const archive = join(folder, 'a.cfa');
    const { archiveBytes, files, entries } = await pack([source], archive, { parity: 0 });
    expect([files, entries.flatMap(({ warnings }) => warnings)]).toEqual([2, []]);
    expect(archiveBytes).toBeLessThan(25_000);
    expect((await verify(archive)).ok).toBe(true);
  });
});
