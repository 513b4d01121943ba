// Small files of each instrument's format. Wherever a format has room for a name, it holds "Secret".
import { bytesOf, joined, patched, ramp } from './format-files.js';

type NumberType =
  'UInt8' | 'Int16' | 'UInt16' | 'Int32' | 'UInt32' | 'Float' | 'Double' | 'BigInt64';
const WIDTHS = {
  UInt8: 1,
  Int16: 2,
  UInt16: 2,
  Int32: 4,
  UInt32: 4,
  Float: 4,
  Double: 8,
  BigInt64: 8,
};

export function numbers(type: NumberType, list: number[], order: 'LE' | 'BE' = 'LE') {
  if (type === 'UInt8') return Buffer.from(list);
  const bytes = Buffer.alloc(WIDTHS[type] * list.length);
  list.forEach((value, at) =>
    type === 'BigInt64'
      ? bytes[`writeBigInt64${order}`](BigInt(value), 8 * at)
      : bytes[`write${type}${order}`](value, WIDTHS[type] * at),
  );
  return bytes;
}

/** Zeros, with these parts at their offsets. */
function laidOut(length: number, parts: Record<number, string | Buffer>) {
  return Object.entries(parts).reduce(
    (bytes, [at, part]) => patched(bytes, Number(at), typeof part === 'string' ? part : [...part]),
    Buffer.alloc(length),
  );
}

/** What channel `channel` holds at sample `time` in all these files. */
export const stored = (channel: number, time: number) => 100 * (channel + 1) + (time % 97);

export function multiplexed(channels: number, samples: number, first = 0) {
  return ramp(channels * samples, (at) => stored(at % channels, first + Math.floor(at / channels)));
}

export const stretch = (channel: number, samples: number, first = 0) =>
  ramp(samples, (at) => stored(channel, first + at));

export const shorts = (list: number[]) => bytesOf(Int16Array.from(list));

export function spikeGlxMeta(fields: Record<string, string> = {}) {
  const all = {
    acqApLfSy: '3,3,1',
    fileCreateTime: '2021-05-01T15:44:27',
    fileName: 'D:/Secret/run_g0_t0.imec0.ap.bin',
    imAiRangeMax: '0.512',
    imSampRate: '30000',
    nSavedChans: '3',
    snsApLfSy: '2,0,1',
    snsSaveChanSubset: '0,2,6',
    typeThis: 'imec',
    '~imroTbl': '(0,3)(0 0 0 500 250 1)(1 0 0 50 50 1)(2 0 0 1000 125 1)',
    '~snsChanMap': '(3,3,1)(AP0;0:0)(AP2;2:2)(LF0;3:3)(LF2;5:5)(SY0;6:6)',
    ...fields,
  };
  return Object.entries(all)
    .map(([name, value]) => `${name}=${value}\r\n`)
    .join('');
}

export const OPEN_EPHYS_STRUCTURE = JSON.stringify({
  continuous: [
    { folder_name: 'other/', sample_rate: 2500, num_channels: 7 },
    {
      folder_name: 'folder/',
      sample_rate: 30_000,
      num_channels: 2,
      channels: [
        { channel_name: 'CH1', bit_volts: 0.5, units: 'uV' },
        { channel_name: 'ADC1', bit_volts: 0.25, units: '' },
      ],
    },
  ],
});

/** `starts` has the first sample's number for each record. */
export function continuousFile(starts: number[], channel = 0, hasRecordingNumber = true) {
  const header =
    "header.format = 'Open Ephys Data Format'; \nheader.channel = 'CH1';\n" +
    "header.channelType = 'Continuous';\nheader.sampleRate = 1024;\nheader.bitVolts = 0.5;\n";
  return joined(
    laidOut(1024, { 0: header }),
    ...starts.flatMap((start, record) => [
      numbers('BigInt64', [start]),
      shorts(hasRecordingNumber ? [1024, 0] : [1024]),
      numbers('Int16', stretch(channel, 1024, 1024 * record), 'BE'),
      Buffer.from([...ramp(9), 255]),
    ]),
  );
}

function neuralynxHeader(settings: string) {
  const text = `######## Neuralynx Data File Header\r\n-OriginalFileName Secret\r\n${settings}`;
  return laidOut(16_384, { 0: `${text}\r\n-SamplingFrequency 512\r\n-InputInverted True\r\n` });
}

/** Each record lasts a second, and starts at one of these. */
export function ncsFile(
  starts: number[],
  samplesOf = (record: number) => stretch(0, 512, 512 * record),
) {
  return joined(
    neuralynxHeader('-AcqEntName CSC1\r\n-ADBitVolts 0.000002'),
    ...starts.flatMap((start, record) => [
      numbers('BigInt64', [Math.round(start * 1e6)]),
      numbers('UInt32', [0, 512, 512]),
      shorts(samplesOf(record)),
    ]),
  );
}

export const STEREOTRODE = joined(
  neuralynxHeader('-RecordSize 176\r\n-ADBitVolts 1e-6 3e-6'),
  ...ramp(5).flatMap((spike) => [Buffer.alloc(48, spike), shorts(multiplexed(2, 32, 32 * spike))]),
);

const qtText = (text: string) =>
  joined(numbers('UInt32', [2 * text.length]), Buffer.from(text, 'utf16le'));

/** One channel of each of these types, and one that is disabled. Versions from 1.3 on have a temperature. */
export function intanHeader(version: 'RHS' | [major: number, minor: number], types: number[]) {
  const isRhs = version === 'RHS';
  const [major, minor] = isRhs ? [1, 0] : version;
  const entry = (type: number, at: number, isOn = 1) =>
    joined(
      qtText(`A-00${at}`),
      qtText(`E${at}`),
      shorts([at, at, type, isOn]),
      Buffer.alloc(isRhs ? 22 : 20),
    );
  return joined(
    numbers('UInt32', [isRhs ? 0xd691_27ac : 0xc691_2702]),
    shorts([major, minor]),
    numbers('Float', [20_000]),
    Buffer.alloc(isRhs ? 60 : 36),
    ...[qtText('Secret'), qtText(''), Buffer.alloc(4, 0xff)],
    shorts(isRhs || major > 1 || minor >= 3 ? [1, 13] : []),
    ...(isRhs || major > 1 ? [qtText('ref')] : []),
    shorts([2]),
    ...[qtText('Port B'), qtText('B'), shorts([0, 32, 32])],
    ...[qtText('Port A'), qtText('A'), shorts([1, types.length + 1, 1])],
    ...types.map((type, at) => entry(type, at)),
    entry(0, 9, 0),
  );
}

/** `counts` has each channel's samples in a block, and `starts` each block's first sample number. */
export function intanBlocks(counts: number[], starts: number[]) {
  return joined(
    ...starts.flatMap((start, block) => [
      numbers(
        'Int32',
        ramp(counts[0], (at) => start + at),
      ),
      ...counts.map((count, channel) => shorts(stretch(channel, count, block * count))),
    ]),
  );
}

export function nsxHeader(version: 2 | 3, stampRate = 30_000) {
  const entry = (label: string) =>
    laidOut(66, { 0: 'CC', 4: label, 22: shorts([-4000, 4000, -1000, 1000]), 30: 'uV' });
  const head = laidOut(314, {
    0: version === 2 ? 'NEURALCD\x02\x03' : 'BRSMPGRP\x03',
    10: numbers('UInt32', [314 + 2 * 66]),
    30: 'Secret',
    286: numbers('UInt32', [30, stampRate]),
    294: shorts([2023, 1, 2, 31, 1, 2, 3, 500]),
    310: numbers('UInt32', [2]),
  });
  return joined(head, entry('e1'), entry('e2'));
}

export function nsxPacket(
  version: 2 | 3,
  stamp: number,
  first: number,
  samples: number,
  stated = samples,
) {
  return joined(
    Buffer.of(1),
    numbers(version === 2 ? 'UInt32' : 'BigInt64', [stamp]),
    numbers('UInt32', [stated]),
    shorts(multiplexed(2, samples, first)),
  );
}

export const OLD_NSX = joined(
  laidOut(40, { 0: 'NEURALSG', 24: numbers('UInt32', [30, 2, 5, 6]) }),
  shorts(multiplexed(2, 20)),
);
export const OLD_NEV = laidOut(368, {
  0: 'NEURALEV',
  332: '\x01',
  336: 'NEUEVWAV',
  344: shorts([6, 0, 250]),
});

/** 120 samples of two channels. */
export function cntFile({ bits = 16, block = 1, stated = 120, isClosed = true } = {}) {
  const type = bits === 16 ? 'Int16' : 'Int32';
  const samples = ramp(120 / block).flatMap((at) =>
    [0, 1].flatMap((channel) => stretch(channel, block, at * block)),
  );
  const electrode = (label: string) =>
    laidOut(75, {
      0: label,
      47: shorts([100]),
      59: numbers('Float', [102.4]),
      71: numbers('Float', [4]),
    });
  const head = laidOut(900, {
    0: 'Version 3.0',
    121: 'Secret',
    235: '17:35:31',
    370: shorts([2, 0, 0, 500]),
    864: numbers('UInt32', [stated]),
    886: numbers('UInt32', [
      isClosed ? 1050 + 30 * bits : 0,
      0,
      block > 1 ? (block * bits) / 8 : 1,
    ]),
  });
  return joined(
    head,
    electrode('Fz'),
    electrode('Cz'),
    numbers(type, samples),
    Buffer.alloc(isClosed ? 9 : 0, 2),
  );
}

/** Five columns, three rows and four sections, with voxels of 1, 2 and 3 Å. */
export function mrcFile(
  mode: number,
  data: Buffer,
  order: 'LE' | 'BE' = 'LE',
  more: Record<number, string | Buffer> = {},
) {
  const head = laidOut(1024 + 7, {
    0: numbers('Int32', [5, 3, 4, mode, 0, 0, 0, 5, 3, 4], order),
    40: numbers('Float', [5, 6, 12], order),
    64: numbers('Int32', [1, 2, 3, 0, 0, 0, 1, 7], order),
    208: 'MAP ',
    224: 'Secret',
    ...more,
  });
  return joined(head, data);
}

export function fifTag(kind: number, type: number, data: Buffer, next = 0) {
  return joined(numbers('Int32', [kind, type, data.length, next], 'BE'), data);
}

export const fifInteger = (kind: number, value: number) =>
  fifTag(kind, 3, numbers('Int32', [value], 'BE'));
const fifRate = (rate: number) => fifTag(201, 4, numbers('Float', [rate], 'BE'));

export function fifBlock(kind: number, ...tags: Buffer[]) {
  return joined(fifInteger(104, kind), ...tags, fifInteger(105, kind));
}

/** Two electrodes at 100 Hz. A count is 4 µV in a raw buffer, and 2 µV elsewhere. */
export function fifFile(...blocks: Buffer[]) {
  const channel = (name: string) =>
    fifTag(
      203,
      30,
      laidOut(96, { 11: '\x02', 12: numbers('Float', [2, 2e-6], 'BE'), 75: '\x6b', 80: name }),
    );
  const longNames = ['EEG 1', 'A name of many letters'].map((name) =>
    fifBlock(113, fifTag(258, 10, Buffer.from(name))),
  );
  return joined(
    fifTag(100, 31, Buffer.alloc(20)),
    fifBlock(
      101,
      fifInteger(200, 2),
      fifRate(100),
      fifBlock(106, fifTag(401, 10, Buffer.from('Secret'))),
      fifBlock(108, fifInteger(200, 306), fifRate(1000)),
      channel('EEG 1'),
      channel('A name of many'),
      ...longNames,
    ),
    ...blocks,
  );
}

const FIF_TYPES = { Int16: 16, Int32: 3, Float: 4, Double: 5 };

export function fifBuffer(first: number, samples: number, type: keyof typeof FIF_TYPES = 'Int16') {
  return fifTag(300, FIF_TYPES[type], numbers(type, multiplexed(2, samples, first), 'BE'));
}

/** Three epochs of ten samples. */
export const FIF_EPOCHS = fifBlock(
  373,
  fifTag(
    302,
    0x4000_0004,
    joined(
      numbers(
        'Float',
        ramp(6).flatMap((row) => stretch(row % 2, 10, 10 * (row >> 1))),
        'BE',
      ),
      numbers('Int32', [10, 2, 3, 3], 'BE'),
    ),
  ),
);

/** An average at a rate of its own, whose counts are halved and offset. */
export const FIF_AVERAGE = fifBlock(
  104,
  fifRate(50),
  fifBlock(
    105,
    ...[0, 1].map((channel) =>
      fifTag(
        302,
        23,
        joined(numbers('Float', [1, 0.5], 'BE'), numbers('Int16', stretch(channel, 30), 'BE')),
      ),
    ),
  ),
);
