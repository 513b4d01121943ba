// Small synthetic files that between them reach every part of every codec.
import { execFileSync } from 'node:child_process';
import { crc32, deflateRawSync, gzipSync, constants } from 'node:zlib';
import { edfFile } from '../../src/engine/samples/edf-file.js';
import { Random } from '../../src/engine/samples/random.js';

export interface Samples {
  files: Record<string, Uint8Array | string>;
  /** The layouts of the headerless files. */
  layouts?: Record<string, string>;
}

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const bytesOf = (array: ArrayBufferView) => Buffer.from(array.buffer);

/** Channels that share a rhythm, multiplexed. */
export function signal(samples: number, channels: number, scale: number) {
  const random = new Random(samples);
  let shared = 0;
  return times(samples * channels, (index) => {
    const time = Math.floor(index / channels);
    if (index % channels === 0) shared = 0.95 * shared + 10 * random.normal();
    return Math.round(scale * (shared + 100 * Math.sin(time / 9) + random.normal()));
  });
}

/** Noisy discs that drift from slice to slice, on a flat background. */
export function discs(side: number, slices: number, scale: number) {
  const random = new Random(side);
  return times(side * side * slices, (index) => {
    const [x, y] = [index % side, Math.floor(index / side) % side];
    const radius = Math.hypot(x - side / 2, y - side / 2);
    const texture = 20 * Math.sin(x * y) + Math.floor(index / side ** 2) + random.normal();
    return radius > 0.45 * side ? 0 : Math.round(scale * (100 - 2 * radius + texture));
  });
}

function headerless(files: Record<string, [layout: string, bytes: Buffer]>): Samples {
  const entries = Object.entries(files);
  return {
    files: Object.fromEntries(entries.map(([name, [, bytes]]) => [name, bytes])),
    layouts: Object.fromEntries(entries.map(([name, [layout]]) => [name, layout])),
  };
}

export function recordings(): Samples {
  const counts = signal(1200, 3, 1);
  const free = counts.map((count, at) => (at % 500 === 7 ? NaN : count * Math.sqrt(at)));
  const typed = (type: string, array: ArrayBufferView): [string, Buffer] => [
    `${type},channels=3`,
    type.endsWith('16be') ? bytesOf(array).swap16() : bytesOf(array),
  ];
  const { files, layouts } = headerless({
    'big-endian.raw': typed('int16be', Int16Array.from(counts)),
    'stepped.raw': typed(
      'int32',
      Int32Array.from(counts, (count) => 1000 * count + 7),
    ),
    'ranked.raw': typed(
      'uint16',
      Uint16Array.from(counts, (count) => 9000 + 13.7 * count),
    ),
    'loud.raw': typed('int32', Int32Array.from(signal(1200, 3, 1e6))),
    'grid.raw': typed(
      'float32',
      Float32Array.from(counts, (count) => Math.fround(count * 0.1) * 3),
    ),
    'free.raw': typed('float64', Float64Array.from(free)),
    'singles.raw': typed('float64', Float64Array.from(Float32Array.from(free))),
    'patterns.raw': typed(
      'float32',
      Float32Array.from(counts, (count) => Math.exp(count >> 5)),
    ),
  });
  const signals = [100, 100, 25].map((samplesPerRecord, index) => ({
    label: `EEG ${index}`,
    unit: 'uV',
    physical: [-3000, 3000] as [number, number],
    digital: [-30_000, 30_000] as [number, number],
    samplesPerRecord,
    values: signal(20 * samplesPerRecord, 1, index + 1),
  }));
  const onsets = times(20, (second) => second);
  const packed = times(counts.length / 2, (pair) => {
    const [a, b] = [counts[2 * pair]!, counts[2 * pair + 1]!];
    return [a, ((a >> 8) & 15) | ((b >> 4) & 0xf0), b];
  });
  return {
    layouts,
    files: {
      ...files,
      'annotated.bdf': edfFile({ signals, recordSeconds: 1, onsets, bits: 24 }),
      'ecg.hea': `ecg 3 360 1200\n${'ecg.dat 212\n'.repeat(3)}`,
      'ecg.dat': Buffer.from(packed.flat()),
    },
  };
}

export function volumes(): Samples {
  const shape = (type: string, side: number) => `${type},columns=${side},rows=${side}`;
  const colour = discs(32, 2, 1).flatMap((grey) => [grey, grey >> 1, 255 - grey]);
  return headerless({
    'signed.raw': [shape('int16', 100), bytesOf(Int16Array.from(discs(100, 3, -9)))],
    'bytes.raw': [shape('int8', 37), bytesOf(Int8Array.from(discs(37, 4, -1)))],
    'colour.raw': [`${shape('uint8', 32)},components=3`, Buffer.from(colour)],
    'wide.raw': [shape('int32', 40), bytesOf(Int32Array.from(discs(40, 2, 3001)))],
    'floats.raw': [shape('float32', 40), bytesOf(Float32Array.from(discs(40, 2, 4), (v) => v / 4))],
  });
}

/** 16-bit words with an odd last byte. */
export function words(count = 9000): Samples {
  const bytes = bytesOf(Int16Array.from(signal(count, 1, 0.2)));
  return { files: { 'words.bin': Buffer.concat([bytes, Buffer.of(7)]) } };
}

function letters(alphabet: string, count: number, seed: number) {
  const random = new Random(seed);
  return times(count, () => alphabet[random.below(alphabet.length)]).join('');
}

const wrapped = (text: string, end = '\n') => text.replace(/.{1,60}/g, `$&${end}`);
const ANCESTOR = letters('ACGT', 20_000, 1);

/** The ancestor with substitutions, a deletion and an insertion. */
export function strain(seed: number) {
  const changes = letters(`ACGT${'.'.repeat(600)}`, ANCESTOR.length, seed);
  const bases = Array.from(ANCESTOR, (base, at) => (changes[at] === '.' ? base : changes[at]));
  bases.splice(5000, 3);
  bases.splice(9000, 0, letters('ACGT', 40, seed));
  return `>strain ${seed}\n${wrapped(bases.join(''))}`;
}

export function genomes(): Samples {
  const reversed = Array.from(ANCESTOR, (base) => 'TGCA'['ACGT'.indexOf(base)]).reverse();
  const [start, rest] = [ANCESTOR.slice(0, 3000), ANCESTOR.slice(3000, 6000)];
  const untidy = `${start.toLowerCase()}${'N'.repeat(90)}RY${'ACG'.repeat(500)}${rest}`;
  const protein = letters('ACDEFGHIKLMNPQRSTVWY', 3000, 2);
  return {
    files: {
      'a.fa': `>ancestor\n${wrapped(ANCESTOR)}>other strand\n${wrapped(reversed.join(''))}`,
      'b.fa': strain(2),
      'c.fa': `>untidy\r\n${wrapped(untidy, '\r\n')}\r\n>empty\n>rna\n${rest.replaceAll('T', 'U')}`,
      'd.faa': `>one\n${wrapped(protein)}>two\n${wrapped(protein.replace('W', 'Y'))}`,
    },
  };
}

export function prose(words: number) {
  const random = new Random(words);
  const vocabulary = times(200, (seed) => letters('etaoinshrdlu', 2 + (seed % 9), seed));
  return times(words, () => vocabulary[random.below(1 + random.below(200))]).join(' ');
}

function bgzfMember(content: Buffer) {
  const header = Buffer.from('1f8b08040000000000ff0600424302000000', 'hex');
  const member = Buffer.concat([header, deflateRawSync(content), Buffer.alloc(8)]);
  member.writeUInt16LE(member.length - 1, header.length - 2);
  member.writeUInt32LE(content.length, member.writeUInt32LE(crc32(content), member.length - 8));
  return member;
}

export function gzips(words = 6000): Samples {
  const text = Buffer.from(prose(words));
  const gnuGzip = (level: number) => execFileSync('gzip', [`-${level}n`], { input: text });
  const short = text.subarray(0, 9000);
  return {
    files: {
      'greedy.txt.gz': gnuGzip(1),
      'lazy.txt.gz': gnuGzip(9),
      'node.txt.gz': gzipSync(text),
      'members.txt.gz': Buffer.concat([
        gzipSync(short, { level: 0 }),
        gzipSync(short, { strategy: constants.Z_FIXED }),
        gzipSync(short, { memLevel: 1 }),
      ]),
      'blocked.txt.gz': Buffer.concat(
        [short, text.subarray(9000, 30_000), Buffer.of()].map(bgzfMember),
      ),
    },
  };
}

export function plain(): Samples {
  const noise = Buffer.from(
    times(
      3000,
      (
        (random) => () =>
          random.below(256)
      )(new Random(1)),
    ),
  );
  return { files: { 'notes/é.txt': prose(500), 'notes/copy.txt': prose(500), empty: '', noise } };
}
