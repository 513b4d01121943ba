// Files of any length, grown from the corpus's samples.
import { appendFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { recognise } from '../../src/engine/formats/recognise.js';
import { unitBytes } from '../../src/engine/layout/shape.js';
import { diskProbe } from '../../src/engine/store/disk.js';
import { CORPUS, SCRATCH } from './measure.js';

/** The samples of some files, one file's after another's. */
export function samplesIn(paths: string[]): { header: Uint8Array; samples: Buffer; unit: number } {
  const probes = paths.map((path) => diskProbe(path));
  const parts = probes.flatMap((probe) =>
    recognise(probe).regions.map((region) => ({ probe, ...region })),
  );
  const [first] = parts;
  if (!first) throw new Error(`No samples in ${paths.join(', ')}`);
  const samples = Buffer.concat(
    parts.map(({ probe, offset, length }) => probe.read(offset, length)),
  );
  return { header: first.probe.read(0, first.offset), samples, unit: unitBytes(first.shape) };
}

/** Real samples, repeated at a distance that no frame spans. */
export function writeRepeated(
  name: string,
  header: Uint8Array | string,
  samples: Buffer,
  bytes: number,
): string {
  const path = join(SCRATCH, name);
  writeFileSync(path, header);
  for (let written = 0; written < bytes; written += samples.length) appendFileSync(path, samples);
  return path;
}

export function filesOf(folder: string): string[] {
  return readdirSync(join(CORPUS, folder)).map((name) => join(CORPUS, folder, name));
}

export function writeRecording(bytes: number): string {
  const { header, samples } = samplesIn(filesOf('eeg/edf-eegmat'));
  return writeRepeated('large.edf', header, samples, bytes);
}
