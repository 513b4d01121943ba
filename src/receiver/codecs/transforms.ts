import { times } from '../readers.js';
import { must } from '../refusal.js';
import { brotli } from './brotli.js';
import { chunks } from './chunks.js';
import { copies } from './copies.js';
import { copyTable } from './copy-table.js';
import { decimals } from './decimals.js';
import { flatFile } from './flat-file.js';
import { gpx } from './gpx.js';
import { reads } from './reads/reads.js';
import { numbers } from './numbers.js';
import { records } from './records.js';
import { bases, lines } from './sequence-text.js';
import type { Step } from './step.js';
import { volume } from './volume.js';
import { waveform } from './waveform.js';
import { unzstd } from './zstd.js';

type Decode = (step: Step, version: number) => Buffer;

/** Each transform, with the most inputs that it takes, and its last version if that is not 1. */
const TRANSFORMS = new Map<unknown, [decode: Decode, maxInputs: number, lastVersion?: number]>([
  ['store', [({ body }) => body, 0]],
  ['zstd', [({ body, size }) => unzstd(body, size), 0]],
  ['brotli', [brotli, 0]],
  ['gpx', [gpx, 0]],
  ['waveform', [waveform, 1, 2]],
  ['volume', [volume, 0, 2]],
  ['lines', [lines, 2]],
  ['bases', [bases, 1]],
  ['copies', [copies, 0]],
  ['copy-table', [copyTable, 1]],
  ['reads', [reads, 1]],
  ['chunks', [chunks, Infinity]],
  ['numbers', [numbers, 1]],
  ['flat-file', [flatFile, 3]],
  ['records', [records, Infinity]],
  ['decimals', [decimals, Infinity]],
]);

export function decodeStep(name: unknown, version: unknown, step: Step): Buffer {
  const [decode, maxInputs = 0, lastVersion = 1] = TRANSFORMS.get(name) ?? [];
  const known = times(lastVersion, (index) => index + 1).find((each) => each === version);
  must(
    decode && known,
    `this reader does not know version ${String(version)} of "${String(name)}"`,
  );
  must(step.inputs.length <= maxInputs, 'a step has too many inputs');
  const output = decode(step, known);
  must(output.length === step.size, 'a step yields the wrong size');
  return output;
}
