import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatLayout, parseLayout } from '../../../src/engine/formats/headerless/stated-layout.js';
import { recognise } from '../../../src/engine/formats/recognise.js';
import { pack, verify } from '../../../src/engine/index.js';
import { Random } from '../../../src/engine/samples/random.js';
import { discs } from '../../golden/samples.js';
import { scratchFolder, writeTree } from '../../support/files.js';
import { bytesOf, folderOf, ramp } from '../../support/format-files.js';
import { look, recogniseForViewing } from './look.js';

/** Channels that wander around levels of their own, and share some of their noise. */
function channelsOf(count: number, samples: number): number[][] {
  const random = new Random(count);
  const shared = ramp(samples, () => 12 * random.normal());
  return ramp(count).map(() => {
    const level = 900 * random.normal();
    let state = 0;
    return shared.map((noise) =>
      Math.round(level + (state = 0.95 * state + noise + 4 * random.normal())),
    );
  });
}

const int16 = (values: number[]) => bytesOf(Int16Array.from(values));
const floats = (values: number[]) =>
  bytesOf(Float32Array.from(values, (value) => value * 3e-9)).swap32();

function interleaved(channels: number[][], from = 0, count = channels[0].length) {
  return ramp(count).flatMap((time) => channels.map((channel) => channel[from + time]));
}

function inRuns(channels: number[][], from: number, count: number) {
  return channels.flatMap((channel) => channel.slice(from, from + count));
}

/** Text, a table and padding. */
function header(length: number) {
  const bytes = Buffer.alloc(length);
  bytes.write(
    `\0${ramp(40)
      .map((index) => `channel ${index}: microvolts;`)
      .join('\0')}`,
  );
  return bytes;
}

/** A tag, and then a count that ends with it. */
function stamp(length: number, record: number) {
  const bytes = Buffer.alloc(length, 'RECORD');
  bytes.writeUInt32LE(1000 * record, length - 4);
  return bytes;
}

function records(count: number, make: (record: number) => Buffer[], before = 1500) {
  return Buffer.concat([header(before), ...ramp(count).flatMap(make)]);
}

const TWELVE = channelsOf(12, 16_000);

const tagged = (count: number) =>
  records(count, (at) => [stamp(16, at), floats(interleaved(TWELVE, at * 500, 500))]);
const blocks = (count: number) =>
  records(count, (at) => [stamp(12, at), int16(inRuns(TWELVE, at * 200, 200))]);

const FILES: Record<string, () => Buffer> = {
  'int16le,channels=12,offset=1501': () => records(1, () => [int16(interleaved(TWELVE))], 1501),
  'int16le,channels=12,offset=2048,trailer=3000': () =>
    records(1, () => [int16(interleaved(TWELVE)), header(3000)], 2048),
  'float32be,channels=12,stamp=16,repeat=500,offset=1500': () => tagged(32),
  'int16le,channels=12,stamp=11,repeat=100,offset=1500': () =>
    records(160, (at) => [stamp(11, at), int16(interleaved(TWELVE, at * 100, 100))]),
  'int16le,channels=1,run=250,stamp=20,offset=1500': () => {
    const [only] = channelsOf(1, 100_000);
    return records(400, (at) => [stamp(20, at), int16(only.slice(at * 250, at * 250 + 250))]);
  },
  'int16le,channels=12,run=500,offset=1500': () =>
    records(32, (at) => [int16(inRuns(TWELVE, at * 500, 500))]),
  'int16le,channels=12,run=200,stamp=12,offset=1500': () => blocks(80),
  'int16le,runs=9x200+3x100,offset=1500': () =>
    records(80, (at) => [
      int16(inRuns(TWELVE.slice(0, 9), at * 200, 200)),
      int16(inRuns(TWELVE.slice(9), at * 100, 100)),
    ]),
};

describe('the guess', () => {
  test.each(Object.keys(FILES))('finds %s', (layout) => {
    const file = FILES[layout]();
    const guessed = look({ file });
    expect(guessed.layout).toBe(layout);
    expect(look({ file }, layout).regions).toEqual(guessed.regions);
  });

  test('finds samples behind a long header of text', () => {
    const text = Buffer.from('gain = 0.195\n'.repeat(1000));
    const file = Buffer.concat([text, int16(interleaved(TWELVE))]);
    expect(look({ file }).layout).toBe(`int16le,channels=12,offset=${text.length}`);
  });

  test('finds a square picture behind a header', () => {
    const pixels = discs(200, 1, 8);
    const file = Buffer.concat([header(1234), int16(pixels)]);
    expect(look({ file }).layout).toBe('int16le,columns=200,rows=200,offset=1234');
  });

  test('lends a layout to like files of other lengths, and to no others', () => {
    const other = int16(interleaved(channelsOf(5, 20_000)));
    const files = { 'run1.x': blocks(20), 'run2.x': blocks(80), 'run3.x': other };
    const probe = folderOf(files);
    const [short, middle, unlike] = Object.keys(files).map((name) => recognise(probe(name)).layout);
    expect([short, unlike]).toEqual([middle, 'int16le,channels=5']);
  });

  test('gives every cut and spoilt file a layout that can be stated, or none', () => {
    const random = new Random(7);
    for (const make of Object.values(FILES)) {
      const whole = make();
      const file = whole.subarray(random.below(9000), 80_000 + random.below(100_000));
      file.fill(random.below(256), random.below(file.length), random.below(file.length));
      const { layout, regions, reason } = look({ file });
      expect(reason).toBeUndefined();
      if (layout) expect(look({ file }, layout).regions).toEqual(regions);
    }
  });
});

describe('stamps', () => {
  test('are left out of what a viewer sees', () => {
    const { summary, regions } = look(
      { file: tagged(3) },
      'float32be,channels=12,stamp=16,repeat=500,offset=1500,rate=50',
    );
    expect(summary).toBe('12 channels, 50 Hz, 32-bit float');
    expect(regions).toMatchObject([
      { offset: 1500, length: 3 * 24_016, shape: { kind: 'records' } },
    ]);
    const layout = 'int16,stamp=3,repeat=2';
    const shown = recogniseForViewing(folderOf({ file: '\0..abcd\0..ef' })('file'), { layout });
    expect(Buffer.from(shown.samples.read(1, 99)).toString()).toBe('bcdef');
    expect(shown.samples.storedAt(4)).toBe(10);
  });

  test('are one region, however many', () => {
    expect(look({ file: Buffer.alloc(4_000_000) }, 'int16,stamp=1').regions).toHaveLength(1);
  });

  test('of an odd length are found before each sample', () => {
    const file = records(16_000, (at) => [stamp(9, 0), int16(interleaved(TWELVE, at, 1))], 0);
    expect(look({ file }).layout).toBe('int16le,channels=12,stamp=9');
  });

  test('come back with their files', async () => {
    const source = writeTree(join(scratchFolder(), 'lab'), {
      'a.x': tagged(32),
      'b.y': blocks(80),
    });
    const { entries } = await pack([source], `${source}.cfa`);
    expect(entries.filter(({ mode }) => mode === 'waveform')).toHaveLength(2);
    expect((await verify(`${source}.cfa`)).damage).toEqual([]);
  });
});

test.each([
  ['int16,runs=4x8', 'int16le,channels=4,run=8'],
  ['int16,runs=8+8+1,stamp=4,trailer=9', 'int16le,runs=2x8+1,stamp=4,trailer=9'],
  ['uint8,columns=4,rows=3,stamp=5', 'uint8,columns=4,rows=3,stamp=5'],
])('%s means %s', (text, meaning) => {
  expect(formatLayout(parseLayout(text))).toBe(meaning);
});

test.each([
  ['int16,runs=4x', 'runs like'],
  ['int16,runs=16384x2+1', 'from 1 to 16384 for channels'],
  ['int16,runs=2x0', 'for run'],
  ['int16,runs=2x8,channels=2', 'beside channels'],
  ['int16,repeat=2', 'needs a stamp'],
  ['int16,columns=4,rows=4,run=2', 'mixes'],
])('%s is refused', (text, problem) => {
  expect(() => parseLayout(text)).toThrow(problem);
});

describe('samples are found', () => {
  const samples = int16(interleaved(TWELVE, 0, 4000));

  test('in a short file', () => {
    expect(look({ file: samples.subarray(0, 24_000) }).layout).toBe('int16le,channels=12');
  });

  test('behind a header that is most of the file', () => {
    const file = Buffer.concat([header(300_000), samples]);
    expect(look({ file }).layout).toBe('int16le,channels=12,offset=300000');
  });

  test('where the header of a known format does not describe them', () => {
    const file = Buffer.concat([Buffer.from('NRRD0004\ntype: block\nencoding: raw\n\n'), samples]);
    const { format, reason, regions } = recognise(folderOf({ file })('file'));
    expect([format, reason]).toEqual(['NRRD', expect.stringMatching(/no model.*guessed/)]);
    expect(regions).toMatchObject([{ shape: { channels: { length: 12 } } }]);
  });
});

test('data behind a compression that is not undone says so', () => {
  expect(look({ 'a.nii.bz2': 'BZh91AY&SY' }).reason).toMatch(/compressed with bzip2/);
});
