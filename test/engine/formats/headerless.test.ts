import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { recognise } from '../../../src/engine/formats/recognise.js';
import { formatLayout, parseLayout } from '../../../src/engine/formats/headerless/stated-layout.js';
import { Random } from '../../../src/engine/samples/random.js';
import { bytesOf, folderOf, ramp, smallEdf } from '../../support/format-files.js';
import { look } from './look.js';

/** Multiplexed noise that each channel remembers a little, around levels of their own. */
function spikes(channels: number, level = 0, size = 20) {
  const random = new Random(channels);
  const levels = ramp(channels, () => level + 3 * size * random.normal());
  const state = ramp(channels, () => 0);
  return ramp(channels * Math.ceil(80_000 / channels), (index) => {
    const channel = index % channels;
    state[channel] = 0.8 * state[channel] + size * random.normal();
    return levels[channel] + state[channel];
  });
}

/** Smooth blobs that move slowly from slice to slice, with noise; values from 0 to about `top`. */
function blobs(columns: number, rows: number, slices: number, top: number, components = 1) {
  const random = new Random(columns);
  return ramp(columns * rows * slices * components, (index) => {
    const pixel = Math.floor(index / components);
    const [x, y, z] = [
      pixel % columns,
      Math.floor(pixel / columns) % rows,
      Math.floor(pixel / columns / rows),
    ];
    const shade = Math.sin((x * x) / 1500 + y / 9 + z / 20) * Math.cos((y * y) / 2000 + x / 31);
    const brightness = 1 - (index % components) / 4;
    return top * (brightness * (0.5 + 0.4 * shade) + 0.01 * random.normal());
  });
}

describe('inference', () => {
  test.each([
    ['int16le,channels=385', () => bytesOf(Int16Array.from(spikes(385)))],
    ['int16be,channels=2', () => bytesOf(Int16Array.from(spikes(2))).swap16()],
    ['int16le,channels=1', () => bytesOf(Int16Array.from(spikes(1)))],
    ['uint16le,channels=32', () => bytesOf(Uint16Array.from(spikes(32, 32_768)))],
    ['int32le,channels=8', () => bytesOf(Int32Array.from(spikes(8, 0, 900)))],
    ['float32le,channels=19', () => bytesOf(Float32Array.from(spikes(19)))],
    [
      'int16be,columns=300,rows=200',
      () => bytesOf(Int16Array.from(blobs(300, 200, 1, 4000))).swap16(),
    ],
    ['int16le,columns=96,rows=70', () => bytesOf(Int16Array.from(blobs(96, 70, 12, 4000)))],
    ['uint8,columns=320,rows=240', () => Uint8Array.from(blobs(320, 240, 1, 255))],
    ['uint8,columns=200,rows=150,components=3', () => Uint8Array.from(blobs(200, 150, 1, 255, 3))],
  ])('finds %s', (layout, make) => {
    const file = make();
    expect(look({ file })).toMatchObject({ layout, regions: [{ offset: 0, length: file.length }] });
  });

  test('gives numbered slices one layout and their order, a blank one too', () => {
    const slice = bytesOf(Int16Array.from(blobs(64, 64, 1, 4000)));
    const files = { 'head.9': Buffer.alloc(slice.length), 'head.10': slice, 'head.11': slice };
    const probe = folderOf(files);
    const [blank, ...others] = Object.keys(files).map((name) => recognise(probe(name)));
    expect(blank).toMatchObject({ layout: 'int16le,columns=64,rows=64', series: { position: 9 } });
    expect(others.map(({ series }) => series)).toEqual(
      [10, 11].map((position) => ({ key: blank.series?.key, position })),
    );
  });

  test('leaves alone noise, zeros, text and data that repeats', () => {
    const random = new Random(1);
    const noise = (length: number) => Uint8Array.from(ramp(length, () => random.below(256)));
    const words = ramp(400).map(() => noise(24));
    const repeats = Buffer.concat(ramp(8000).map(() => words[random.below(words.length)]));
    for (const file of [
      noise(200_000),
      Buffer.alloc(200_000),
      spikes(4).map(Math.round).join(' microvolts\n'),
      repeats,
    ]) {
      expect(look({ file })).toMatchObject({ kind: 'other', regions: [] });
    }
  });
});

test.each([
  ['scan.DCM', 'It is named like DICOM, but does not start as that does.'],
  ['run.eeg', 'No readable .vhdr header for it lies in its folder.'],
])('%s, with no header and no signal, says why it is not modelled', (name, reason) => {
  expect(look({ [name]: Buffer.alloc(500) })).toMatchObject({ kind: 'other', reason });
});

describe('a stated layout', () => {
  test('applies to headerless files of any size, and to nothing else', () => {
    const layout = 'int24be,channels=2,rate=30000,offset=5';
    expect(look({ file: Buffer.alloc(40) }, layout)).toMatchObject({
      layout,
      summary: '2 channels, 30000 Hz, 24-bit',
      regions: [{ offset: 5, length: 30 }],
    });
    for (const file of [smallEdf(), 'notes\n', gzipSync('notes')]) {
      expect(look({ file }, layout)).toEqual(look({ file }));
    }
  });

  test('that does not fit the file gives a reason', () => {
    expect(look({ file: Buffer.alloc(40) }, 'uint8,columns=50,rows=2').reason).toBe(
      'It holds no whole row of pixels.',
    );
  });

  test.each([
    ['int16', 'int16le,channels=1'],
    [' UInt16BE, columns = 256  rows=128 ', 'uint16be,columns=256,rows=128'],
    ['float64,rate=0.5,channels=3', 'float64le,channels=3,rate=0.5'],
  ])('%j means %s', (text, meaning) => {
    expect(formatLayout(parseLayout(text))).toBe(meaning);
  });

  test.each([
    ['', 'is not a sample type'],
    ['float16', 'is not a sample type'],
    ['int16,channels=0', 'from 1 to 16384 for channels'],
    ['int16,channels=1.5', 'a whole number'],
    ['int16,rate=0', 'a rate above 0'],
    ['int16,constructor=3', 'has no setting like "constructor=3"'],
    ['int16,rows=2,rows=3', 'twice'],
    ['int16,columns=4', 'both columns and rows'],
    ['int16,columns=4,rows=4,rate=9', 'mixes'],
  ])('%j is refused', (text, problem) => {
    expect(() => parseLayout(text)).toThrow(
      expect.objectContaining({ kind: 'usage', message: expect.stringContaining(problem) }),
    );
  });
});
