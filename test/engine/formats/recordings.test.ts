import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/engine/samples/random.js';
import {
  brainVisionHeader,
  bytesOf,
  EEGLAB_DATASET,
  folderOf,
  joined,
  matFile,
  patched,
  ramp,
  SMALL_EDF,
  smallEdf,
  wfdbHeader,
} from '../../support/format-files.js';
import { look, recogniseForViewing } from './look.js';

const SAMPLES = Buffer.alloc(48, 1);

describe('EDF', () => {
  const clean = look({ file: smallEdf() });
  const recordBytes = 2 * SMALL_EDF.recordSamples;
  const signalField = (start: number) => 256 + 3 * start;

  test('has mixed rates, an opaque annotation channel and physical scaling', () => {
    expect(clean).toMatchObject({
      kind: 'recording',
      format: 'EDF+',
      summary: '2 channels, 2 to 100 Hz, 16-bit',
      regions: [
        {
          offset: 1024,
          length: 10 * recordBytes,
          shape: {
            channels: [
              { samples: 100, opaque: false },
              { samples: 2, opaque: false },
              { samples: 16, opaque: true },
            ],
          },
        },
      ],
      facts: {
        recordSeconds: 1,
        channels: [
          { name: 'Cz', unit: 'uV', slope: 0.1, intercept: 0 },
          { name: 'Temp', slope: 1, intercept: 30 },
          {},
        ],
      },
    });
  });

  test('BDF has 24-bit samples', () => {
    expect(look({ file: smallEdf({ bits: 24 }) })).toMatchObject({
      format: 'BDF+',
      regions: [{ length: 15 * recordBytes, shape: { sample: { bits: 24 } } }],
    });
  });

  test.each([
    ['a record count of -1', patched(smallEdf(), 236, '-1')],
    ['a record count that is too high', patched(smallEdf(), 236, '99999999')],
    ['a stray last byte', joined(smallEdf(), 'x')],
    ['accents in the header', patched(smallEdf(), 8, 'Zoé Müller')],
    ['a degree sign in a unit', patched(smallEdf(), signalField(96) + 8, '°C  ')],
    ['numbers padded with NUL', patched(smallEdf(), 252, '3\0\0\0')],
  ])('with %s is modelled as a clean file is', (_case, file) => {
    expect(look({ file }).regions).toEqual(clean.regions);
  });

  test('that ends inside a record keeps its whole records', () => {
    expect(look({ file: smallEdf().subarray(0, -5) }).regions[0].length).toBe(9 * recordBytes);
  });

  test('whose digital minimum is its maximum is shown as stored, with no unit', () => {
    const flat = patched(smallEdf(), signalField(120), '30000 ');
    expect(look({ flat }).facts).toMatchObject({
      channels: [{ slope: 1, intercept: 0, unit: '' }, {}, {}],
    });
  });

  test('with records of no duration has no rate, and a decimal comma is read', () => {
    expect(look({ file: patched(smallEdf(), 244, '0') })).toMatchObject({
      summary: '2 channels, 16-bit',
      regions: clean.regions,
      facts: { recordSeconds: null },
    });
    expect(look({ file: patched(smallEdf(), 244, '0,5') }).facts).toMatchObject({
      recordSeconds: 0.5,
    });
  });

  test.each([
    [smallEdf({ signals: [] }), 'It holds annotations only.'],
    [smallEdf({ onsets: [] }), 'It holds no whole record.'],
    [patched(smallEdf(), signalField(216), '0       0'), 'It holds no signal.'],
    [patched(smallEdf(), 252, '9999'), 'The file ends inside its header.'],
    [
      patched(smallEdf(), signalField(216), '-5 '),
      'Its count of samples in a record is missing or out of range.',
    ],
  ])('gives a reason when there is nothing to model (%#)', (file, reason) => {
    expect(look({ file })).toMatchObject({
      kind: 'recording',
      regions: [],
      facts: undefined,
      reason,
    });
  });

  test('finds the gaps of a discontinuous file without reading each record', () => {
    const onsets = ramp(
      320,
      (record) => record + (record >= 70 ? 2.5 : 0) + (record >= 71 ? 60 : 0),
    );
    let reads = 0;
    const { facts } = recogniseForViewing(
      folderOf({ file: smallEdf({ onsets }) }, () => reads++)('file'),
    );
    expect(facts).toMatchObject({
      recordRuns: [
        { firstRecord: 0, startSeconds: 0 },
        { firstRecord: 70, startSeconds: 72.5 },
        { firstRecord: 71, startSeconds: 133.5 },
      ],
    });
    expect(reads).toBeLessThan(16);
  });
});

describe('BrainVision', () => {
  const header = brainVisionHeader();
  const clean = look({ 'run.eeg': SAMPLES, 'run.vhdr': header });

  test('takes names, resolutions and units from the channel section', () => {
    expect(clean).toMatchObject({
      format: 'BrainVision',
      summary: '2 channels, 500 Hz, 16-bit',
      regions: [{ offset: 0, length: 48 }],
      facts: {
        channels: [
          { name: 'Fp1,a', slope: 0.5, unit: 'µV' },
          { name: 'EMG#2', slope: 1, unit: 'mV' },
        ],
      },
    });
  });

  test.each([
    [
      'samples named .dat',
      { 'run.dat': SAMPLES, 'run.vhdr': brainVisionHeader({ DataFile: 'run.dat' }) },
    ],
    ['upper-case extensions', { 'RUN.EEG': SAMPLES, 'RUN.VHDR': header }],
    ['files renamed after recording', { 'sub-01.eeg': SAMPLES, 'sub-01.vhdr': header }],
    ['a header of another name', { 'run.eeg': SAMPLES, 'session.vhdr': header }],
    [
      'a Windows path',
      { 'a.bin': SAMPLES, 'b.vhdr': brainVisionHeader({ DataFile: 'C:\\EEG\\a.bin' }) },
    ],
    [
      'the base name placeholder',
      { 'a.bin': SAMPLES, 'a.vhdr': brainVisionHeader({ DataFile: '$b.bin' }) },
    ],
    [
      'quoted values',
      {
        'run.eeg': SAMPLES,
        'b.vhdr': brainVisionHeader({ DataFile: '"run.eeg"', Codepage: '"UTF-8"' }),
      },
    ],
    ['CRLF', { 'run.eeg': SAMPLES, 'run.vhdr': header.replaceAll('\n', '\r\n') }],
    ['a byte order mark', { 'run.eeg': SAMPLES, 'run.vhdr': `\ufeff${header}` }],
    [
      'Latin-1',
      {
        'run.eeg': SAMPLES,
        'run.vhdr': Buffer.from(brainVisionHeader({ Codepage: 'ANSI' }), 'latin1'),
      },
    ],
  ])('with %s is recognised all the same', (_case, files) => {
    expect(look(files)).toEqual({ ...clean, sidecars: [Object.keys(files)[1]] });
  });

  test.each([
    [{ BinaryFormat: 'INT_32' }, { sample: { encoding: 'signed', bits: 32 } }],
    [{ BinaryFormat: 'IEEE_FLOAT_32' }, { sample: { encoding: 'float', bits: 32 } }],
    [
      { BinaryFormat: 'UINT_16', UseBigEndianOrder: 'YES' },
      { sample: { encoding: 'unsigned', bigEndian: true } },
    ],
    [{ DataOrientation: 'VECTORIZED' }, { channels: [{ samples: 12 }, { samples: 12 }] }],
  ])('follows %o', (settings, shape) => {
    expect(look({ 'run.eeg': SAMPLES, 'run.vhdr': brainVisionHeader(settings) })).toMatchObject({
      summary: expect.stringContaining('500 Hz'),
      regions: [{ length: 48, shape }],
    });
  });

  test('models vectorized channels that are cut short as one', () => {
    const header = brainVisionHeader({ DataOrientation: 'VECTORIZED', DataPoints: '13' });
    expect(look({ 'run.eeg': SAMPLES, 'run.vhdr': header })).toMatchObject({
      regions: [{ length: SAMPLES.length, shape: { channels: [{ samples: 1 }] } }],
      unviewable: 'It ends before its last channel does.',
    });
  });

  test.each([
    [{ DataFormat: 'ASCII' }, 'Its samples are written as text.'],
    [{ NumberOfChannels: '4000000000' }, 'Its channel count is missing or out of range.'],
  ])('gives a reason for %o', (settings, reason) => {
    expect(look({ 'run.eeg': SAMPLES, 'run.vhdr': brainVisionHeader(settings) })).toMatchObject({
      regions: [],
      reason,
    });
  });

  test('says why a header is of no use', () => {
    expect(look({ 'run.vhdr': header }).reason).toBeUndefined();
    expect(look({ 'run.vhdr': '' }).reason).toContain('empty');
    const wide = Buffer.from(`\ufeff${header}`, 'utf16le');
    expect(look({ 'run.vhdr': wide }).reason).toContain('UTF-16');
  });

  test('does not take markers for samples', () => {
    expect(look({ 'run.vmrk': 'Mk1=New Segment,,1,1,0\n', 'run.vhdr': header }).kind).toBe('other');
  });

  test('archives samples whose header cannot be read', () => {
    const probe = folderOf({ 'run.eeg': SAMPLES, 'run.vhdr': header }, (name) => {
      if (name === 'run.vhdr') throw new Error('permission denied');
    });
    expect(recogniseForViewing(probe('run.eeg'))).toMatchObject({ kind: 'other', regions: [] });
  });
});

describe('WFDB', () => {
  test('applies gain, baseline and their defaults to the signals of this file', () => {
    expect(look({ 'rec.dat': SAMPLES, 'rec.hea': wfdbHeader() })).toMatchObject({
      summary: '2 channels, 360 Hz, 16-bit',
      facts: {
        channels: [
          { name: 'lead I', unit: 'uV', slope: 0.01, intercept: -0.1 },
          { name: '2', unit: 'mV', slope: 0.005, intercept: -0.1 },
        ],
      },
    });
    expect(look({ 'other.xyz': SAMPLES, 'rec.hea': wfdbHeader() }).summary).toBe(
      '1 channel, 360 Hz, 16-bit',
    );
  });

  test.each([
    [212, { offset: 0, length: 48, shape: { sample: { encoding: 'packed-212', bits: 12 } } }],
    [24, { shape: { sample: { encoding: 'signed', bits: 24 } } }],
    [80, { shape: { sample: { encoding: 'unsigned', bits: 8 } } }],
    [61, { shape: { sample: { bits: 16, bigEndian: true } } }],
    [
      '16x2:3+10',
      { offset: 10, length: 32, shape: { channels: [{ samples: 2 }, { samples: 2 }] } },
    ],
  ])('reads format %s', (format, region) => {
    expect(look({ 'rec.dat': SAMPLES, 'rec.hea': wfdbHeader(format) }).regions).toMatchObject([
      region,
    ]);
  });

  test('takes the offset out of format 80', () => {
    expect(look({ 'rec.dat': SAMPLES, 'rec.hea': wfdbHeader(80) }).facts).toMatchObject({
      channels: [{ intercept: -1.38 }, {}],
    });
  });

  test('names a format that it has no model for', () => {
    expect(look({ 'rec.dat': SAMPLES, 'rec.hea': wfdbHeader(99) }).reason).toBe(
      'WFDB format 99 has no model.',
    );
  });
});

describe('EEGLAB', () => {
  test.each([
    ['one structure', matFile({ EEG: [EEGLAB_DATASET] })],
    ['one compressed structure', matFile({ EEG: [EEGLAB_DATASET] }, true)],
    ['64-bit integers, as from Python', matFile({ ...EEGLAB_DATASET, nbchan: 2n, srate: 250n })],
    ['a variable for each field', matFile(EEGLAB_DATASET, true)],
  ])('reads a dataset saved as %s', (_form, set) => {
    expect(look({ 'a.fdt': SAMPLES, 'a.set': set })).toMatchObject({
      summary: '2 channels, 250 Hz, 32-bit float',
      facts: { channels: [{ name: 'Fz', unit: 'µV' }, { name: 'FCz' }] },
    });
  });

  test('infers the channels, and invents no rate, when the dataset is HDF5', () => {
    const random = new Random(1);
    const samples = ramp(
      70_000,
      (index) => 40 * Math.sin((index % 7) * 2 + index / 900) + random.normal(),
    );
    const set = `${'MATLAB 7.3 MAT-file'.padEnd(124)}\0\x02IM`;
    expect(look({ 'a.fdt': bytesOf(Float32Array.from(samples)), 'a.set': set }).summary).toBe(
      '7 channels, 32-bit float',
    );
  });
});
