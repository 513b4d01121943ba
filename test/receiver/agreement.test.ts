// The receiver against what the engine writes today. A failure here means that a codec, its page
// under docs/format/ and src/receiver/ are out of step.
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ENCODERS } from '../../src/engine/codecs/registry.js';
import { MODES, pack } from '../../src/engine/index.js';
import { unitBytes, type SampleType, type Shape } from '../../src/engine/layout/shape.js';
import * as samples from '../golden/samples.js';
import { packing, type Recipe } from '../golden/packing.js';
import { VALID, contentsOf } from '../golden/valid.js';
import { noise, scratchFolder, snapshot } from '../support/files.js';
import { needs } from '../support/platform.js';
import { wholeByteTypes } from '../support/sample-types.js';
import { decodedByReceiver, restored } from './decoders.js';

async function expectBothRestore(recipe: Recipe) {
  const [folder, archive] = [scratchFolder(), join(scratchFolder(), 'a.cfa')];
  await recipe(folder, archive);
  for (const decoder of ['engine', 'receiver'] as const) {
    const { target, problems } = await restored(decoder, archive);
    expect(problems, decoder).toEqual([]);
    expect(contentsOf(target), decoder).toEqual(contentsOf(folder));
  }
}

function everything(): samples.Samples {
  const all = [
    samples.recordings(),
    samples.volumes(),
    samples.genomes(),
    samples.words(),
    samples.plain(),
  ];
  return {
    files: Object.assign({}, ...all.map(({ files }) => files)),
    layouts: Object.assign({}, ...all.map(({ layouts }) => layouts)),
  };
}

describe('both decoders restore', () => {
  it.each(MODES)('an archive packed in the mode %s', (mode) =>
    expectBothRestore(packing(everything, { mode })),
  );

  it.each(['gzip', 'gzip-content', 'commits', 'upgraded'])('a new archive like %s.cfa', (name) => {
    if (name === 'commits') needs('links');
    return expectBothRestore(VALID[name]!);
  });

  it('gzip files of several blocks', () => expectBothRestore(packing(() => samples.gzips(60_000))));

  it('words in several groups', () =>
    expectBothRestore(packing(() => samples.words(140_000), { mode: 'gpx', chunkBytes: 8192 })));

  it.skipIf(!process.env.COLDFRAME_CORPUS)("the corpus's oddities (COLDFRAME_CORPUS)", async () => {
    const source = join(process.env.COLDFRAME_CORPUS ?? '', 'oddities');
    const archive = join(scratchFolder(), 'a.cfa');
    await pack([source], archive);
    const { target } = await restored('receiver', archive);
    const contents = (folder: string) => snapshot(folder, { attributes: false });
    expect(contents(join(target, 'oddities'))).toEqual(contents(source));
  });
});

function smoothBytes(length: number, { encoding, bits, bigEndian }: SampleType, scale: number) {
  const width = bits / 8;
  const bytes = Buffer.alloc(length);
  samples.signal(length / width, 1, 1).forEach((count, index) => {
    const sample = bytes.subarray(index * width, (index + 1) * width);
    if (encoding !== 'float')
      sample.writeIntLE(((count * scale) << (32 - bits)) >> (32 - bits), 0, width);
    else if (bits === 32) sample.writeFloatLE(count * scale);
    else sample.writeDoubleLE(count * scale);
    if (bigEndian) sample.reverse();
  });
  return bytes;
}

const upTo = (max: number) => fc.integer({ min: 1, max });
const shapes: Record<string, fc.Arbitrary<Shape & { sample: SampleType }>> = {
  waveform: fc.record({
    kind: fc.constant('recording'),
    sample: wholeByteTypes,
    channels: fc.array(fc.record({ samples: upTo(3), opaque: fc.constant(false) }), {
      minLength: 1,
      maxLength: 4,
    }),
  }),
  volume: fc.record({
    kind: fc.constant('volume'),
    sample: wholeByteTypes,
    columns: upTo(130),
    rows: upTo(20),
    components: upTo(3),
  }),
};

describe.each(Object.keys(shapes))('the receiver decodes a %s block', (mode) => {
  const encoder = ENCODERS.find((one) => one.mode === mode)!;
  const expectDecoded = (shape: Shape, bytes: Buffer) => {
    const { root } = encoder.encode({ bytes, shape, cuts: [bytes.length] }, {});
    expect(decodedByReceiver(root).equals(bytes)).toBe(true);
  };

  it('of any shape and sample type', () => {
    const scales = fc.constantFrom(undefined, 0, 0.1, 1, 7, 4099.3);
    fc.assert(
      fc.property(shapes[mode]!, upTo(6000), scales, (shape, about, scale) => {
        const length = Math.ceil(about / unitBytes(shape)) * unitBytes(shape);
        expectDecoded(
          shape,
          scale === undefined ? noise(length) : smoothBytes(length, shape.sample, scale),
        );
      }),
      { numRuns: 80 },
    );
  });

  it.runIf(mode === 'volume').each([
    ['slices dealt in turn', 90, 40, 1, 39],
    ['one slice cut into bands', 101, 1301, 1, 1],
    ['slices too short to be bands', 100, 9, 1, 147],
    ['colours', 70, 211, 3, 3],
    ['a folded plane', 1, 131_101, 1, 1],
  ])('in several streams: %s', (_name, columns, rows, components, slices) => {
    const sample = { encoding: 'signed', bits: 32, bigEndian: false } as const;
    const shape = { kind: 'volume', sample, columns, rows, components } as const;
    expectDecoded(shape, smoothBytes(slices * unitBytes(shape), sample, 3));
  });

  it('that is long enough for several tiles or segments', () => {
    const sample = { encoding: 'signed', bits: 16, bigEndian: false } as const;
    const [shape, length]: [Shape, number] =
      mode === 'volume'
        ? [{ kind: 'volume', sample, columns: 256, rows: 128, components: 1 }, 2 ** 18]
        : [
            { kind: 'recording', sample, channels: Array(3).fill({ samples: 1, opaque: false }) },
            600_006,
          ];
    expectDecoded(shape, smoothBytes(length, sample, 3));
  });
});
