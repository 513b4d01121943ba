// The waveform codec on one core beside `flac -8 -V`, which also encodes and then decodes.
//   npx tsx bench/waveform.ts CORPUS_DIR
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NO_NEEDS, decodeNode } from '../src/engine/codecs/decode.js';
import type { Block } from '../src/engine/codecs/encoder.js';
import { waveformEncoder } from '../src/engine/codecs/waveform/encoder.js';
import { recognise } from '../src/engine/formats/recognise.js';
import { treeBodyBytes } from '../src/engine/frames/node.js';
import { sampleValues, samplesOf } from '../src/engine/layout/sample-values.js';
import { BLOCK_BYTES, unitBytes, type RecordingShape } from '../src/engine/layout/shape.js';
import { diskProbe } from '../src/engine/store/disk.js';
import { CORPUS, SCRATCH, printTable } from './support/measure.js';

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
  const encodeMs = fastestMs(() => waveformEncoder.encode(block, {}));
  const { root } = waveformEncoder.encode(block, {});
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

function timeFlac(blocks: Recording[]): { bytes: number; ms: number } {
  const width = Math.ceil(Math.max(...blocks.map(({ shape }) => shape.sample.bits)) / 8);
  const [input, output] = [join(SCRATCH, 'signals.raw'), join(SCRATCH, 'signals.flac')];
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

function rowOf(name: string, blocks: Recording[]): (string | number)[] {
  const ours = blocks.map(timeWaveform);
  const kilobytes = sum(blocks.map(({ bytes }) => bytes.length)) / 1000;
  const encodeMs = sum(ours.map((result) => result.encodeMs));
  const decodeMs = sum(ours.map((result) => result.decodeMs));
  const row = [name, Math.round(kilobytes / encodeMs), Math.round(kilobytes / decodeMs)];
  if (blocks.some(({ shape }) => shape.sample.bits > FLAC_MAX_BITS)) return [...row, '', ''];
  const flac = timeFlac(blocks);
  const share = sum(ours.map(({ bytes }) => bytes)) / flac.bytes;
  return [...row, `${(flac.ms / (encodeMs + decodeMs)).toFixed(1)}×`, share.toFixed(3)];
}

const folders = join(CORPUS, 'eeg');
printTable(
  ['Recording', 'Encode MB/s', 'Decode MB/s', 'Speed over FLAC', 'Share of its size'],
  readdirSync(folders).map((name) => rowOf(name, recordingsIn(join(folders, name)))),
);
