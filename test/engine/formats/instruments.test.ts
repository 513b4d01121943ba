import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recognise } from '../../../src/engine/formats/recognise.js';
import { pack, remove } from '../../../src/engine/index.js';
import { Random } from '../../../src/engine/samples/random.js';
import { scratchFolder, writeTree } from '../../support/files.js';
import { folderOf, joined, patched, ramp, type Files } from '../../support/format-files.js';
import * as make from '../../support/instrument-files.js';
import { look, recogniseForViewing } from './look.js';

const { fifBlock, fifBuffer, fifFile, fifTag, intanBlocks, intanHeader, mrcFile, numbers, shorts } =
  make;
const SAMPLES = shorts(make.multiplexed(3, 20));
const TEXT = 'no samples\n'.repeat(9);

test.each<[Files, string, string]>([
  [{ 'a.bin': SAMPLES, 'a.meta': make.spikeGlxMeta() }, 'SpikeGLX', '3 channels, 30000 Hz, 16-bit'],
  [{ 'a.meta': make.spikeGlxMeta() }, 'SpikeGLX header', ''],
  [{ 'a.meta': 'fileFormatVersion: 2\n' }, '', ''],
  [{ 'info.rhs': intanHeader('RHS', [0]) }, 'Intan RHS header', ''],
  [
    { a: joined(intanHeader([1, 0], [0, 1]), intanBlocks([60, 15], [0])) },
    'Intan RHD',
    '2 channels, 5000 to 20000 Hz, 16-bit',
  ],
  [{ 'a.ncs': make.ncsFile([0]).fill(0, 0, 16_384) }, 'Neuralynx', '1 channel, 512 Hz, 16-bit'],
  [
    { a: fifFile(make.FIF_EPOCHS, make.FIF_AVERAGE) },
    'FIF',
    '2 channels, 100 Hz, 32-bit float, and 1 more data set',
  ],
  [{ a: fifFile(fifTag(300, 20, Buffer.alloc(64))) }, 'FIF', '4 channels, 100 Hz, 32-bit float'],
  [{ a: fifFile(fifTag(3532, 5, Buffer.alloc(80_000))) }, 'FIF', '10000, 64-bit float'],
  [{ a: mrcFile(4, Buffer.alloc(480)) }, 'MRC', '5 × 3 × 4, 32-bit float, 2 components'],
  [{ a: mrcFile(101, Buffer.alloc(36)) }, 'MRC', '5 × 3 × 4, 4-bit'],
  [
    { a: mrcFile(6, Buffer.alloc(120), 'LE', { 36: '\x02', 88: shorts([401]) }) },
    'MRC',
    '5 × 3 × 2 × 2, 16-bit',
  ],
])('file %# is summarised', (files, format, summary) => {
  expect(look(files)).toMatchObject({ format, summary });
});

test.each<[Files, string]>([
  [{ 'a.ap.bin': TEXT }, 'no readable .meta file'],
  [{ 'a.bin': SAMPLES, 'a.meta': 'nSavedChans=0' }, 'channel count'],
  [{ 'continuous.dat': TEXT, '../../structure.oebin': '{' }, 'no readable structure.oebin'],
  [{ 'amplifier.dat': TEXT, 'info.rhd': TEXT }, 'no readable info.rhd'],
  [{ 'a.fif': TEXT }, 'named like FIF'],
  [{ 'a.fif': fifFile() }, 'no recording'],
  [{ 'a.fif': fifFile(fifTag(300, 99, SAMPLES)) }, 'unknown type'],
  [{ 'a.fif': fifFile(make.FIF_EPOCHS).subarray(0, -30) }, 'cut off'],
  [{ 'a.rhd': intanHeader([3, 0], [0]).subarray(0, 99) }, 'ends inside its header'],
  [{ 'a.ns5': joined(make.nsxHeader(2), SAMPLES) }, 'No packet'],
  [{ 'a.ncs': make.ncsFile([]) }, 'no whole record'],
  [{ 'a.nev': make.ncsFile([]) }, 'holds events'],
  [{ 'a.cnt': `RIFF${TEXT}` }, 'already compressed'],
  [{ 'a.mrc': mrcFile(9, SAMPLES) }, 'unknown mode'],
])('file %# says why it has no model', (files, reason) => {
  expect(look(files)).toMatchObject({ regions: [], reason: expect.stringContaining(reason) });
});

test('the links of a FIF file are followed, and a loop ends', () => {
  const head = fifFile();
  const [first, second] = [fifBuffer(0, 5), fifBuffer(5, 7)];
  const linked = (tag: Buffer, next: number) =>
    patched(tag, 12, [...numbers('Int32', [next], 'BE')]);
  const secondAt = head.length + first.length + 3;
  const file = joined(head, linked(first, secondAt), 'gap', linked(second, head.length));
  expect(look({ file }).regions.map(({ offset, length }) => [offset, length])).toEqual([
    [head.length + 16, 20],
    [secondAt + 16, 28],
  ]);
});

test('many short buffers are one region', () => {
  const file = fifFile(fifBlock(102, ...ramp(500).map((at) => fifBuffer(at, 1))));
  expect(look({ file }).regions).toMatchObject([{ shape: { kind: 'chunks', contentBytes: 2000 } }]);
});

test.each([
  ['FIF', () => fifFile(fifBlock(102, Buffer.concat(ramp(140_000).map((at) => fifBuffer(at, 1)))))],
  [
    'NSx',
    () =>
      Buffer.concat([
        make.nsxHeader(2),
        ...ramp(70_000).map((at) => make.nsxPacket(2, 60 * at, 2 * at, 2)),
      ]),
  ],
])('any number of like buffers of %s is modelled and shown', (_, write) => {
  const probe = folderOf({ file: write() })('file');
  expect(recognise(probe).regions.map(({ shape }) => shape.kind)).toEqual(['chunks', 'records']);
  const { samples } = recogniseForViewing(probe);
  const last = Buffer.from(samples.read(samples.size - 4, 4));
  expect(samples.size).toBe(4 * 140_000);
  expect(last).toEqual(Buffer.from(probe.read(samples.storedAt(samples.size - 4), 4)));
  expect([last.readInt16LE(), last.readInt16BE()]).toContain(make.stored(0, 139_999));
});

async function packedBytes(files: Files, removed?: string) {
  const root = scratchFolder();
  await pack([writeTree(join(root, 'lab'), files)], join(root, 'a.cfa'), { threads: 1, parity: 0 });
  if (removed) await remove(join(root, 'a.cfa'), [`lab/${removed}`], { threads: 1 });
  return statSync(join(root, 'a.cfa')).size;
}

test('channels in files of their own predict each other', async () => {
  const random = new Random(1);
  const common = ramp(20 * 512, () => random.below(1000));
  const channel = () =>
    make.ncsFile(ramp(20), (record) =>
      ramp(512, (at) => common[512 * record + at] + random.below(4)),
    );
  const filesAt = (pathOf: (at: number) => string) =>
    Object.fromEntries(ramp(6).map((at) => [pathOf(at), channel()]));
  const apart = await packedBytes(filesAt((at) => `${at}/CSC.ncs`));
  const files = filesAt((at) => `CSC${at}.ncs`);
  expect(await packedBytes(files)).toBeLessThan(0.6 * apart);

  const others = Object.fromEntries(Object.entries(files).toSpliced(2, 1));
  expect(await packedBytes(files, 'CSC2.ncs')).toBeLessThan(1.02 * (await packedBytes(others)));
});

test('Intan’s sample numbers cost under two bits each', async () => {
  const blocks = ramp(1000).map((block) =>
    joined(
      numbers(
        'Int32',
        ramp(60, (at) => 60 * block + at),
      ),
      Buffer.alloc(120),
    ),
  );
  expect(await packedBytes({ 'a.rhd': joined(intanHeader([1, 0], [0]), ...blocks) })).toBeLessThan(
    60_000 / 4,
  );
});
