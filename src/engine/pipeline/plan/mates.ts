// Finds the files that hold the mates of each other's reads, and so are to share their blocks.
import { groupsOf } from '../../base/collections.js';
import { sharedNameAt, withoutMateMarks } from '../../formats/reads/mates.js';
import { readBuffer } from '../../formats/reading.js';
import { OWN_FRAME_BYTES, type PlannedFile } from './planned-file.js';

/** Two reads and two indexes. */
const MOST_MATES = 4;
const HEAD_BYTES = 1024;

interface Planned {
  plan: PlannedFile;
}

function isAllFastq({ plan: { regions, input, mode, series } }: Planned): boolean {
  const [first] = regions;
  if (first?.shape.kind !== 'reads' || first.shape.syntax !== 'fastq') return false;
  return first.length >= input.size && !series && (mode === 'auto' || mode === 'reads');
}

function firstNameOf({ plan: { input } }: Planned): string | undefined {
  try {
    return sharedNameAt(readBuffer(input.probe(), 0, HEAD_BYTES), 0);
  } catch {
    // Whether the file can be read at all shows when it is packed.
    return undefined;
  }
}

/** More files than one run has are several runs with the same names for reads, so neighbours pair up. */
function runsAmong<File>(files: File[]): File[][] {
  if (files.length <= MOST_MATES) return [files];
  return files.flatMap((_, index) => (index % 2 === 0 ? [files.slice(index, index + 2)] : []));
}

/** Very short files share their blocks anyway. */
function mayGain(files: Planned[]): boolean {
  return files.length > 1 && files.some(({ plan }) => plan.input.size >= OWN_FRAME_BYTES);
}

/** Sets of files whose paths differ as those of mates do, and whose first reads have the same name. */
export function mateSetsOf<File extends Planned>(files: File[]): File[][] {
  return groupsOf(
    files.filter(isAllFastq),
    ({ plan: { input, mode } }) => `${mode} ${withoutMateMarks(input.attributes.path)}`,
  )
    .filter(mayGain)
    .flatMap((alike) => groupsOf(alike, (file) => firstNameOf(file) ?? file))
    .flatMap(runsAmong)
    .filter(mayGain);
}
