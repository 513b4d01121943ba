// The waveform codec on one core beside `flac -8 -V`, which also encodes and then decodes.
//   npx tsx bench/waveform.ts FOLDER...
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { addon } from '../src/engine/codecs/addon.js';
import { decodeNode, NO_NEEDS } from '../src/engine/codecs/decode.js';
import { DEFAULT_CODEC_OPTIONS, type Block } from '../src/engine/codecs/encoder.js';
import { treeBodyBytes } from '../src/engine/codecs/node.js';
import { samplesOf, sampleValues } from '../src/engine/codecs/sample-values.js';
import { waveformEncoder } from '../src/engine/codecs/waveform.js';
import { recognise } from '../src/engine/formats/recognise.js';
import { diskProbe } from '../src/engine/layout/disk-probe.js';
import { BLOCK_BYTES, unitBytes, type RecordingShape } from '../src/engine/layout/shape.js';

type Recording = Block & { shape: RecordingShape };

const REPEATS = 5;
const FLAC_MAX_BITS = 24;

function fastestMs(work: () => unknown): number {
  const times = Array.from({ length: REPEATS }, () => {
    const started = performance.now();
    work();
    return performance.now() - started;
  });
  return Math.min(...times);
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The first block of each recording in a folder. */
function recordingsIn(folder: string): Recording[] {
  return readdirSync(folder).flatMap((name) => {
    const probe = diskProbe(join(folder, name));
    return recognise(probe).regions.flatMap(({ offset, length, shape }) => {
      if (shape.kind !== 'recording' || !waveformEncoder.accepts(shape)) return [];
      const size = Math.min(length, BLOCK_BYTES - (BLOCK_BYTES % unitBytes(shape)));
      return [{ bytes: probe.read(offset, size), shape, cuts: [size] }];
    });
  });
}

function timeWaveform(block: Recording): { bytes: number; encodeMs: number; decodeMs: number } {
  const encodeMs = fastestMs(() => waveformEncoder.encode(block, DEFAULT_CODEC_OPTIONS));
  const { root } = waveformEncoder.encode(block, DEFAULT_CODEC_OPTIONS);
  const restored = Buffer.alloc(root.size);
  const decodeMs = fastestMs(() => decodeNode(root, NO_NEEDS, restored));
  if (!restored.equals(block.bytes)) throw new Error('A block came back changed');
  return { bytes: treeBodyBytes(root), encodeMs, decodeMs };
}

/** FLAC takes 8 channels at most, so it gets the signals one after another, already parsed. */
function monoPcm({ bytes, shape: { sample, channels } }: Recording, width: number): Buffer[] {
  const stride = sum(channels.map(({ samples }) => samples));
  const records = (8 * bytes.length) / (stride * sample.bits);
  const intercept = sample.encoding === 'unsigned' ? -(2 ** (sample.bits - 1)) : 0;
  return channels.flatMap(({ samples: run, opaque }, index) => {
    if (opaque || run === 0) return [];
    const first = sum(channels.slice(0, index).map(({ samples }) => samples));
    const values = new Float32Array(run * records).fill(NaN);
    sampleValues().foldTrace(
      samplesOf(bytes, sample),
      { first, count: values.length, run, stride },
      { slope: 1, intercept },
      { first: 0, step: 1 },
      values,
      values.slice(),
    );
    const pcm = Buffer.alloc(values.length * width);
    values.forEach((value, at) => pcm.writeIntLE(value, at * width, width));
    return [pcm];
  });
}

function timeFlac(blocks: Recording[], scratch: string): { bytes: number; ms: number } {
  const width = Math.ceil(Math.max(...blocks.map(({ shape }) => shape.sample.bits)) / 8);
  const [input, output] = [join(scratch, 'signals.raw'), join(scratch, 'signals.flac')];
  const format = ['--force-raw-format', '--endian=little', '--sign=signed', '--channels=1'];
  const options = [...format, `--bps=${8 * width}`, '--sample-rate=44100', '--no-padding'];
  const timeOn = (pcm: Buffer): number => {
    writeFileSync(input, pcm);
    return fastestMs(() => execFileSync('flac', ['-8', '-V', '-sf', ...options, input]));
  };
  const startUpMs = timeOn(Buffer.alloc(width));
  const ms = timeOn(Buffer.concat(blocks.flatMap((block) => monoPcm(block, width)))) - startUpMs;
  return { bytes: statSync(output).size, ms };
}

function measure(blocks: Recording[], scratch: string): Record<string, number> {
  const ours = blocks.map(timeWaveform);
  const megabytes = sum(blocks.map(({ bytes }) => bytes.length)) / 1e6;
  const encodeMs = sum(ours.map((result) => result.encodeMs));
  const decodeMs = sum(ours.map((result) => result.decodeMs));
  const speeds = {
    'encode MB/s': Math.round((1000 * megabytes) / encodeMs),
    'decode MB/s': Math.round((1000 * megabytes) / decodeMs),
  };
  if (blocks.some(({ shape }) => shape.sample.bits > FLAC_MAX_BITS)) return speeds;
  const flac = timeFlac(blocks, scratch);
  return {
    ...speeds,
    'times as fast as FLAC': Number((flac.ms / (encodeMs + decodeMs)).toFixed(1)),
    'share of its size': Number((sum(ours.map(({ bytes }) => bytes)) / flac.bytes).toFixed(3)),
  };
}

const scratch = mkdtempSync(join(tmpdir(), 'waveform-bench-'));
try {
  const rows: Record<string, Record<string, number>> = {};
  for (const folder of process.argv.slice(2)) {
    const blocks = recordingsIn(folder);
    if (blocks.length > 0) rows[basename(folder)] = measure(blocks, scratch);
  }
  console.log(`Instruction set: ${addon().activeInstructionSet()}`);
  console.table(rows);
} finally {
  rmSync(scratch, { recursive: true });
}
