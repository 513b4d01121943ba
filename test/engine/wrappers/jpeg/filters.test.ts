import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { jpegLosslessFilter, jpegLsFilter } from '../../../../src/engine/wrappers/jpeg/filters.js';
import { rebuildJpegLossless, rebuildJpegLs } from '../../../../src/receiver/filters/jpeg.js';
import { FilterPair, dcmtkFrame, picture, type Picture } from '../../../support/coded-images.js';
import { isInstalled } from '../../../support/compressors.js';
import { ramp } from '../../../support/format-files.js';

const lossless = new FilterPair(jpegLosslessFilter, rebuildJpegLossless);
const ls = new FilterPair(jpegLsFilter, rebuildJpegLs);
const COLOUR = { components: 3, bits: 8 };
const EOI = [0xff, 0xd9];

function settingsOf({ columns, rows, components, sampleBytes, signed }: Picture) {
  return [columns, rows, components, sampleBytes, signed];
}

const u16 = (value: number) => [value >> 8, value & 255];
const segment = (code: number, ...body: number[]) => [0xff, code, ...u16(body.length + 2), ...body];

interface Writing {
  dialect?: number;
  predictor?: number;
  /** 0 for a scan of each component. */
  interleaving?: number;
  intervalRows?: number;
  segments?: number[];
  padding?: number;
  gap?: number[];
}

/** A stream from our own writers, for what DCMTK cannot be asked to write. */
function written(pair: FilterPair, image: Picture, writing: Writing = {}) {
  const { dialect = 0, predictor = 1, interleaving = 1, segments = [], gap = [] } = writing;
  const { intervalRows = image.rows, padding = pair === ls ? 0 : 255 } = writing;
  const ids = ramp(image.components);
  const size = [image.bits, ...u16(image.rows), ...u16(image.columns), ids.length];
  const counts = [0, 1, 2, 3, 4, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4];
  const tables = ids.flatMap((id) => [id, ...counts, ...ramp(17, (at) => (at + 5 * id) % 17)]);
  const scans = interleaving === 0 ? ids.map((id) => [id]) : [ids];
  const process = pair === ls ? [0, interleaving, 0] : [predictor, 0, 0];
  const outline = [
    [0xff, 0xd8],
    segment(pair === ls ? 0xf7 : 0xc3, ...size, ...ids.flatMap((id) => [id, 0x11, 0])),
    pair === ls ? [] : segment(0xc4, ...tables),
    segment(0xdd, ...u16(intervalRows * (pair === ls ? 1 : image.columns))),
    segments,
    ...scans.map((own) =>
      segment(
        0xda,
        own.length,
        ...own.flatMap((id) => [id, pair === ls ? 0 : id << 4]),
        ...process,
      ),
    ),
    EOI,
  ].flat();
  const intervals = scans.length * Math.ceil(image.rows / intervalRows);
  const recipe = Buffer.from([
    ...[dialect, 0x80 | (outline.length & 0x7f), outline.length >> 7, ...outline],
    ...[2 * (intervals - 1), padding, gap.length, ...gap],
  ]);
  return { stored: pair.rebuilt(image.content, settingsOf(image), recipe)!, recipe };
}

describe.skipIf(!isInstalled('dcmcjpeg'))('frames that DCMTK writes', () => {
  it.each([
    ...ramp(7).map((index) => [`dcmcjpeg +el +sv ${index + 1}`, {}] as const),
    ['dcmcjpeg +e1', { bits: 12, signed: 1 }],
    ['dcmcjpeg +el +sv 4', COLOUR],
    ['dcmcjpls', {}],
    ['dcmcjpls +pz', { bits: 8, columns: 300 }],
    ['dcmcjpls +pc', { bits: 12 }],
    ['dcmcjpls +pc', { bits: 6 }],
    ['dcmcjpls +t1 5 +t2 9 +t3 40 +rs 7', {}],
    ['dcmcjpls +il', COLOUR],
    ['dcmcjpls +is', COLOUR],
    ['dcmcjpls +in', COLOUR],
  ] as const)('%s of %j gives the samples and a short recipe', (command, choices) => {
    const image = picture(choices);
    const pair = command.startsWith('dcmcjpls') ? ls : lossless;
    const { content, recipe } = pair.roundTrip(dcmtkFrame(command, image), settingsOf(image));
    expect(content).toEqual(image.content);
    expect(recipe.length).toBeLessThan(100);
  });

  it('shifts samples back by the point transform', () => {
    const image = picture({ bits: 8 });
    const stored = dcmtkFrame('dcmcjpeg +el +pt 3', image);
    const { content } = lossless.roundTrip(stored, settingsOf(image));
    expect([...content]).toEqual([...image.content].map((value) => value & ~7));
  });

  it('reads JPEG-LS intervals as images of their own', () => {
    const image = picture({ bits: 8 });
    const halves = [0, 1].map((half) => {
      const content = image.content.subarray(half * 6 * 37, (half + 1) * 6 * 37);
      const frame = dcmtkFrame('dcmcjpls +pz', { ...image, rows: 6, content });
      return frame.subarray(
        frame.indexOf('ffda', 0, 'hex') + 10,
        frame.lastIndexOf('ffd9', -1, 'hex'),
      );
    });
    const { stored } = written(ls, image, { intervalRows: 6 });
    const head = stored.subarray(0, stored.indexOf('ffda', 0, 'hex') + 10);
    const joined = Buffer.from([...head, ...halves[0]!, 0xff, 0xd0, ...halves[1]!, ...EOI]);
    expect(ls.roundTrip(joined, settingsOf(image)).content).toEqual(image.content);
  });

  it.each([
    [lossless, 'dcmcjpeg +eb', 'it is lossy JPEG'],
    [lossless, 'dcmcjpls', 'it is JPEG-LS, not lossless JPEG'],
    [ls, 'dcmcjpls +en', 'it is lossy JPEG-LS'],
  ])('says why it refuses frame %#', ({ filter }, command, clause) => {
    const image = picture({ bits: 8 });
    expect(() => filter.decode(dcmtkFrame(command, image), settingsOf(image), 1e6)).toThrow(clause);
  });
});

describe.each([
  ['lossless JPEG', lossless],
  ['JPEG-LS', ls],
])('%s', (_, pair) => {
  it('keeps any precision, layout, restart interval and padding in a recipe of one run', () => {
    const between = (min: number, max: number) => fc.integer({ min, max });
    const images = fc.record({
      columns: between(1, 20),
      rows: between(1, 12),
      components: between(1, 4),
      bits: between(2, 16),
      signed: between(0, 1),
    });
    const writings = fc.record({
      predictor: between(1, 7),
      interleaving: between(0, 2),
      intervalRows: between(1, 12),
      padding: fc.constantFrom(0, pair === ls ? 0x2a : 0xff),
      gap: fc.constantFrom([], [0xff], [0, 0xff, 0xff]),
      segments: fc.constantFrom([], [0, 0xff, ...segment(0xfe, 0xff, 0xda, 0xff, 0xd9)]),
    });
    const property = fc.property(images, writings, (choices, writing) => {
      const image = picture(choices);
      const made = written(pair, image, structuredClone(writing) as Writing);
      const { content, recipe } = pair.roundTrip(made.stored, settingsOf(image));
      expect(content).toEqual(image.content);
      expect(recipe.length).toBeLessThanOrEqual(made.recipe.length);
    });
    fc.assert(property, { numRuns: 150 });
  });

  it('keeps what follows the last scan, with or without EOI', () => {
    const image = picture();
    const { stored } = written(pair, image);
    for (const other of [stored.subarray(0, -2), Buffer.concat([stored, stored])])
      expect(pair.roundTrip(other, settingsOf(image)).content).toEqual(image.content);
  });

  it('says what is wrong with a short stream or the wrong settings', () => {
    const image = picture();
    const { stored } = written(pair, image);
    const decode = (bytes: Buffer, settings: number[]) => () =>
      pair.filter.decode(bytes, settings, 1e6);
    expect(decode(stored.subarray(0, -30), settingsOf(image))).toThrow('it ends too soon');
    expect(decode(stored.subarray(1), settingsOf(image))).toThrow('it is not JPEG');
    expect(decode(stored, [37, 13, 1, 2, 0])).toThrow('its size is not that of the image');
    expect(decode(stored, [37, 12, 1, 4, 0])).toThrow('its pixels are of a kind');
  });

  it('survives harm', () => {
    const image = picture({ ...COLOUR, columns: 5 });
    pair.survivesHarm(written(pair, image, { intervalRows: 5 }).stored, settingsOf(image));
  });
});

describe('writers that depart from the standards', () => {
  const maxValue = (value: number) => segment(0xf8, 1, ...u16(value), ...ramp(8, () => 0));

  it.each([
    [lossless, picture({ bits: 12 }), { dialect: 1 }],
    [lossless, picture({ bits: 8 }), { dialect: 2 }],
    [lossless, { ...picture(), bits: 12 }, { dialect: 3 }],
    [lossless, picture(), { dialect: 4 }],
    [lossless, picture(), { dialect: 5 }],
    [lossless, picture(), { dialect: 6 }],
    [ls, picture({ bits: 7 }), { dialect: 1 }],
    [ls, picture({ bits: 12 }), { dialect: 2, segments: maxValue(3000) }],
    [ls, { ...picture({ bits: 9 }), bits: 12 }, { dialect: 0, segments: maxValue(600) }],
  ])('finds the dialect of stream %#', (pair, image, writing) => {
    const { content, recipe } = pair.roundTrip(
      written(pair, image, writing).stored,
      settingsOf(image),
    );
    expect(content).toEqual(image.content);
    expect(recipe[0]).toBe(writing.dialect);
  });

  it.each([1, 2, 3])('undoes colour transform %i', (transform) => {
    const image = picture(COLOUR);
    const segments = segment(0xe8, ...Buffer.from('mrfx'), transform);
    const { stored } = written(ls, image, { segments });
    expect(ls.roundTrip(stored, settingsOf(image)).content).toEqual(image.content);
    stored[stored.indexOf('mrfx') + 4] = 0;
    expect(ls.roundTrip(stored, settingsOf(image)).content).not.toEqual(image.content);
  });

  it('reads a last byte of ones that is left to the marker', () => {
    // Each row of one zero is a run, which takes one bit that is set.
    const image = { ...picture({ bits: 8, columns: 1, rows: 8 }), content: Buffer.alloc(8) };
    const { stored } = written(ls, image);
    expect([...stored.subarray(-4)]).toEqual([0xff, 0, ...EOI]);
    for (const end of [EOI, [0xff, ...EOI]]) {
      const short = Buffer.from([...stored.subarray(0, -4), ...end]);
      expect(ls.roundTrip(short, settingsOf(image)).content).toEqual(image.content);
    }
  });
});
