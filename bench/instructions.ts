// How many instructions the codecs run with AVX2 and with NEON, both counted under emulation.
// Run .ci/arm first: it installs the tools, and builds the programs for AArch64.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { recognise } from '../src/engine/formats/recognise.js';
import { sampleTypeCode } from '../src/engine/layout/sample-type.js';
import { unitBytes } from '../src/engine/layout/shape.js';
import { diskProbe } from '../src/engine/store/disk.js';
import { CORPUS, SCRATCH, printTable } from './support/measure.js';
import { buildNativeBench } from './support/native.js';

const PROGRAM = 'instructions_bench';
const MOST_BYTES = 4 * 1024 * 1024;
const PARITY = { cellBytes: 16_384, dataCells: 228, parityCells: 12 };

const FILES = [
  ['waveform', 'eeg/edf-eegmat/Subject00_1.edf'],
  ['waveform', 'eeg/edf-eegmmidb-S003/S003R03.edf'],
  ['waveform', 'eeg/bdf-openbci-sleep/multiple_annotation_chans.bdf'],
  ['waveform', 'eeg/eeglab/eeglab_data.fdt'],
  ['waveform', 'eeg/wfdb-212-mitdb/100.dat'],
  ['volume', 'ct/nifti-ct-int16/STS_001_CT.nii'],
  ['volume', 'ct/nifti-ct-float32/STS_002_CT.nii'],
  ['volume', 'ct/metaimage-ct/STS_003_CT.mha'],
  ['gpx', 'eeg/edf-eegmat/Subject00_1.edf'],
  ['gpx', 'ct/nifti-ct-int16/STS_001_CT.nii'],
  ['reads', 'reads/illumina-paired/run_R1.fastq'],
  ['reads', 'reads/nanopore/run.fastq'],
  ['grammar', 'genome/sars-cov-2/example_sequences.fasta'],
  ['parity', 'reads/alignments/run.bam'],
] as const;

interface Block {
  bytes: Uint8Array;
  samples: number;
  /** What the program needs to know of the shape. */
  numbers: number[];
}

function firstBlockOf(codec: string, path: string): Block {
  const probe = diskProbe(path);
  if (codec === 'parity') {
    const samples = PARITY.cellBytes * PARITY.dataCells;
    const numbers = [PARITY.cellBytes, PARITY.parityCells];
    return { bytes: probe.read(0, samples), samples, numbers };
  }
  const region = recognise(probe).regions.find(({ shape }) => shape.kind !== 'bytes');
  if (!region) throw new Error(`${path} was not recognised`);
  const { shape, offset, length } = region;
  const size = Math.min(length, MOST_BYTES - (MOST_BYTES % unitBytes(shape)));
  const bytes = probe.read(offset, size);
  if (shape.kind !== 'recording' && shape.kind !== 'volume')
    return { bytes, samples: size, numbers: [] };
  const layout =
    shape.kind === 'volume'
      ? [shape.columns, shape.rows]
      : shape.channels.map(({ samples, opaque }) => 2 * samples + Number(opaque));
  const numbers = [sampleTypeCode(shape.sample), ...layout];
  return { bytes, samples: (8 * size) / shape.sample.bits, numbers };
}

const plugin = join(SCRATCH, 'counter.so');
execFileSync('c++', [
  '-O2',
  '-shared',
  '-fPIC',
  '-Inative',
  '-o',
  plugin,
  'native/simd/bench/counter.cpp',
]);

/** Runs the program, and returns the instructions of encoding and of decoding. */
type Counter = (args: string[]) => number[];

function withNeon(folder: string): Counter {
  if (!existsSync(folder)) throw new Error(`${folder} is missing. Run .ci/arm first.`);
  const command = [
    '-cpu',
    'neoverse-n1',
    '-plugin',
    plugin,
    buildNativeBench(PROGRAM, folder),
    'neon',
  ];
  return (args) =>
    String(execFileSync('qemu-aarch64', [...command, ...args]))
      .trim()
      .split('\n')
      .map(Number);
}

/** Debian 12's qemu runs some of the AVX2 kernels wrongly, so this side runs under callgrind. */
function withAvx2(): Counter {
  const profile = join(SCRATCH, 'profile');
  const command = [
    '--quiet',
    '--tool=callgrind',
    `--callgrind-out-file=${profile}`,
    '--zero-before=*startCounting*',
    '--dump-before=*printCount*',
    buildNativeBench(PROGRAM),
    'avx2',
  ];
  // memcpy and memset are kept to vector code, since `rep movsb` would be counted for each byte.
  const GLIBC_TUNABLES = ['movsb', 'stosb']
    .map((name) => `glibc.cpu.x86_rep_${name}_threshold=0x7fffffff`)
    .join(':');
  return (args) => {
    execFileSync('valgrind', [...command, ...args], { env: { ...process.env, GLIBC_TUNABLES } });
    return [1, 2].map((dump) =>
      Number(/^totals: (\d+)/m.exec(readFileSync(`${profile}.${dump}`, 'utf8'))?.[1]),
    );
  };
}

const counters = [withAvx2(), withNeon('build/arm/gcc'), withNeon('build/arm/clang')];

function rowOf(codec: string, file: string): string[] {
  const { bytes, samples, numbers } = firstBlockOf(codec, join(CORPUS, file));
  const [input, output] = [join(SCRATCH, 'block'), join(SCRATCH, 'coded')];
  writeFileSync(input, bytes);
  let expected: Buffer | undefined;
  const counts = counters.map((count) => {
    const both = count([codec, input, output, ...numbers.map(String)]);
    expected ??= readFileSync(output);
    if (!readFileSync(output).equals(expected)) throw new Error(`${file} was coded differently`);
    return both;
  });
  const cells = [0, 1].flatMap((direction) => {
    const [avx2 = NaN, ...neon] = counts.map((both) => both[direction] ?? NaN);
    return [(avx2 / samples).toFixed(1), ...neon.map((count) => `${(count / avx2).toFixed(2)}×`)];
  });
  return [`${codec}: ${file.split('/')[1]}`, ...cells];
}

const NEON_HEADINGS = ['NEON, GCC', 'NEON, Clang'];
printTable(
  ['Codec and data', 'Encode, AVX2', ...NEON_HEADINGS, 'Decode, AVX2', ...NEON_HEADINGS],
  FILES.map(([codec, file]) => rowOf(codec, file)),
);
