import { expect, test } from 'vitest';
import { edfFile } from '../../../src/engine/samples/edf-file.js';
import {
  brainVisionHeader,
  bytesOf,
  EEGLAB_DATASET,
  joined,
  matFile,
  patched,
  ramp,
  SMALL_EDF,
  smallEdf,
} from '../../support/format-files.js';
import { packedLab, values } from './packed-lab.js';

const HEADER =
  'rec 2 4 4 13:05:07.5 24/12/2001\nrec.dat 16 200/mV 16 0 0 0 0 I\nrec.dat 16:1 100/mV 16 0 0 0 0 II\n';
const annotation = (code: number, argument: number) =>
  bytesOf(Uint16Array.of((code << 10) | argument));
const annotationsOf = (record: number) =>
  SMALL_EDF.header + 2 * (record * SMALL_EDF.recordSamples + 102);
const ANNOTATED = patched(
  patched(smallEdf({ onsets: ramp(10, (record) => record + 0.25) }), 168, '31.12.9923.59.58'),
  annotationsOf(1),
  '+1.25\x14\x14\0+7.75\x152\x14\xc3\xa9t\xc3\xa9\x14b\x14\0',
);

const { open, same, changed } = packedLab({
  'rec.hea': HEADER,
  'rec.dat': bytesOf(Int16Array.of(200, 900, -32_768, 100, 600, 200, 800, 300)),
  'rec.atr': joined(
    annotation(1, 2),
    annotation(59, 0),
    bytesOf(Uint16Array.of(1, 2)),
    annotation(28, 0),
    annotation(62, 1),
    annotation(63, 3),
    '(VT\0',
    annotation(5, 4),
    annotation(0, 0),
  ),
  'odd.hea': 'odd 1 1 3\nodd.dat 212 1\n',
  'odd.dat': Uint8Array.of(1, 0, 2, 3, 0),
  'wide.hea': 'wide 1 1\nwide.dat 32 1/u\n',
  'wide.dat': bytesOf(Int32Array.of(0, 123_456_789)),
  'notes.edf': ANNOTATED,
  'plain.edf': smallEdf(),
  'status.bdf': edfFile({
    signals: [
      {
        unit: '',
        samplesPerRecord: 4,
        physical: [0, 1],
        digital: [0, 1],
        label: 'Status',
        values: [0x10_0000, 0x10_0005, 0x11_0005, 0x10_0000, 0, 0, 9, 9],
      },
    ],
    recordSeconds: 1,
    onsets: [0, 1],
    bits: 24,
  }),
  'run.vhdr': brainVisionHeader({ MarkerFile: 'old-name.vmrk' }),
  'run.vmrk':
    'Codepage=UTF-8\r\n[Marker Infos]\r\n; Mk9=no\r\nMk1=New\xa0Segment,,1,1,0,20181106153757758000\r\nMk2=Stimulus,S\\1 1,3,5,0\r\n',
  'run.eeg': bytesOf(new Int16Array(16)),
  'set.set': matFile({
    EEG: [
      {
        ...EEGLAB_DATASET,
        event: [
          { type: 'go', latency: 26 },
          { type: 7, latency: 1 },
        ],
      },
    ],
  }),
  'set.fdt': bytesOf(new Float32Array(100)),
});
const WHOLE = { start: 0, end: 1, columns: 4, channels: [0, 1] };

test('WFDB has no value where it says so, and a skewed channel is moved back', async () => {
  const file = open('rec.dat', same('rec.hea', 'rec.dat', 'rec.atr'));
  const [first, second] = await file.traces(WHOLE);
  expect([first.restored.min, second.restored.min, second.original?.max].map(values)).toEqual([
    [1, NaN, 3, 4],
    [1, 2, 3, NaN],
    [1, 2, 3, NaN],
  ]);
  expect([first.differs, second.differs].map((marks) => marks?.includes(1))).toEqual([
    false,
    false,
  ]);
  expect(file.valuesAt(0.26, [0, 1])).toMatchObject([
    { restored: NaN, original: NaN },
    { restored: 2, original: 2 },
  ]);
  expect(file.byteOf({ kind: 'recording', channel: 1, time: 0.25 }).offset).toBe(10);
  expect(await file.compare()).not.toHaveProperty('changes');
});

test('a change in a skewed channel is placed at its true time', async () => {
  const file = open('rec.dat', { ...same('rec.hea', 'rec.atr'), ...changed('rec.dat', 10, [201]) });
  expect((await file.compare()).firstSample).toEqual({ kind: 'recording', channel: 1, time: 0.25 });
  expect(values((await file.traces(WHOLE))[1].difference?.max)).toEqual([0, 0.01, 0, NaN]);
});

test('an odd count of packed samples is shown to its last', async () => {
  const [trace] = await open('odd.dat').traces({ start: 0, end: 4, columns: 4, channels: [0] });
  expect(values(trace.restored.max)).toEqual([1, 2, 3, NaN]);
});

test('a 32-bit sample is read to its last digit', () => {
  const file = open('wide.dat', { ...same('wide.hea'), ...changed('wide.dat', 4, [0x16]) });
  expect(file.valuesAt(1, [0])).toMatchObject([{ restored: 123_456_789, original: 123_456_790 }]);
});

test('a changed gain in a sidecar is found, named and marked', async () => {
  const file = open('rec.dat', {
    ...same('rec.dat', 'rec.atr'),
    'rec.hea': HEADER.replace('200/', '100/'),
  });
  expect(await file.prove()).toMatchObject({
    differingBytes: 0,
    differingSidecars: 1,
    bytePlaces: [{ path: 'lab/rec.hea', offset: HEADER.indexOf('200/') }],
    changes: [
      'The scale of channel I is 0.01 × stored mV in the original, and 0.005 × stored mV in the archive.',
      'rec.hea differs from the archive’s copy.',
    ],
  });
  const [first, second] = await file.traces(WHOLE);
  expect([first.difference?.max, first.differs, second.differs].map(values)).toEqual([
    [1, NaN, 3, 4],
    [1, 0, 1, 1],
    [0, 0, 0, 0],
  ]);
});

test('a changed physical range in an EDF header is named and marked', async () => {
  const file = open('plain.edf', changed('plain.edf', 256 + 112 * 3 + 8, '230'));
  expect((await file.compare()).changes).toEqual([
    'The scale of channel Temp is 2 × stored + 30 degC in the original, and 1 × stored + 30 degC in the archive.',
  ]);
  const [cz, temp] = await file.traces({ ...WHOLE, end: 2 });
  expect([cz.differs, temp.differs, temp.difference?.min].map(values)).toEqual([
    [0, 0, 0, 0],
    [0, 1, 1, 1],
    [0, 1, 2, 3],
  ]);
});

test.each([
  [{ 'rec.hea': HEADER.replace('2 4', '2 8') }, '8 Hz'],
  [{}, 'header, rec.hea, is gone'],
])(
  'an original that is timed otherwise is not laid beside the restored one',
  async (header, why) => {
    const file = open('rec.dat', { ...same('rec.dat', 'rec.atr'), ...header });
    expect(file.overview().originalProblem).toContain(why);
    expect((await file.traces(WHOLE))[0].original).toBeNull();
    expect((await file.prove()).differingSidecars).toBe(1);
  },
);

test('differences are listed in order of time, one for each run', async () => {
  const edf = smallEdf();
  for (const position of [50, 51, 52, 90, 101]) edf[SMALL_EDF.header + 2 * position] ^= 1;
  const { samplePlaces, differingSamples } = await open('plain.edf', { 'plain.edf': edf }).prove();
  expect([differingSamples, samplePlaces]).toMatchObject([5, [{ channel: 0, time: 0.5 }]]);
  edf[SMALL_EDF.header + 2 * 101] ^= 1;
  expect((await open('plain.edf', { 'plain.edf': edf }).prove()).samplePlaces).toMatchObject([
    { time: 0.5 },
    { time: 0.9 },
  ]);
});

test.each([
  [
    'notes.edf',
    { date: '1999-12-31', seconds: 86_398.25 },
    [
      [7.5, 2, 'été'],
      [7.5, 2, 'b'],
    ],
  ],
  [
    'status.bdf',
    { date: '2000-01-01', seconds: 0 },
    [
      [0.25, 0, 'Trigger 5'],
      [1.5, 0, 'Trigger 9'],
    ],
  ],
  [
    'rec.dat',
    { date: '2001-12-24', seconds: 47_107.5 },
    [
      [0.5, 0, 'N'],
      [16_385, 0, '+ (VT'],
      [16_386, 0, 'V'],
    ],
  ],
  [
    'run.eeg',
    { date: '2018-11-06', seconds: 56_277.758 },
    [
      [0, 0, 'New\xa0Segment'],
      [0.004, 0.01, 'Stimulus: S, 1'],
    ],
  ],
  [
    'set.fdt',
    null,
    [
      [0, 0, '7'],
      [0.1, 0, 'go'],
    ],
  ],
])('%s has its clock and its events', async (name, clock, events) => {
  const file = open(name);
  expect(file.overview().view).toMatchObject({ clock });
  expect(
    (await file.events()).restored.events.map(({ time, duration, text }) => [time, duration, text]),
  ).toEqual(events);
});

test('each side has its own events', async () => {
  const file = open('notes.edf', changed('notes.edf', ANNOTATED.indexOf('\x14b\x14') + 1, 'c'));
  const { restored, original } = await file.events();
  expect([restored, original].map((list) => list?.events[1].text)).toEqual(['b', 'c']);
  expect((await file.compare()).changes).toEqual([
    'The annotations or stamps between the samples differ.',
  ]);
});

test('a sidecar that only the original has is named', async () => {
  const file = open('odd.dat', { ...same('odd.dat', 'odd.hea'), 'odd.atr': annotation(1, 1) });
  expect(await file.prove()).toMatchObject({
    differingSidecars: 1,
    changes: ['odd.atr describes the original, but not the archive’s copy.'],
  });
});
