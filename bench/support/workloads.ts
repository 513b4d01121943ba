// Folders of a working size, grown from the corpus.
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const WORKLOAD_BYTES = 900e6;
const FILES_PER_FOLDER = 1000;
/** The tag of a DICOM file's series, and the bytes from there to its value's length. */
const SERIES_TAG = Buffer.from([0x20, 0x00, 0x0e, 0x00]);
const ELEMENT_HEADER_BYTES = 8;

/** Makes a copy unlike every other, so that none is stored as a duplicate or joins another's series. */
export function mark(bytes: Buffer, copy: number): Buffer {
  bytes.writeUInt8(copy & 0xff, bytes.length >> 1);
  const series = bytes.subarray(0, 8192).indexOf(SERIES_TAG);
  if (series >= 0) bytes.write(`9.${100 + copy}.`, series + ELEMENT_HEADER_BYTES, 'latin1');
  return bytes;
}

/** Copies of the corpus folders' files, as subjects of a study, up to 900 MB. */
function writeCopies(folder: string, originals: string[], ending: string): string {
  const files = originals.flatMap((original) =>
    readdirSync(original)
      .filter((name) => name.endsWith(ending))
      .map((name) => ({ name, bytes: readFileSync(join(original, name)) })),
  );
  for (let [copy, written] = [0, 0]; written < WORKLOAD_BYTES; copy++) {
    mkdirSync(join(folder, `subject-${copy}`), { recursive: true });
    for (const { name, bytes } of files) {
      if (written >= WORKLOAD_BYTES) break;
      writeFileSync(join(folder, `subject-${copy}`, name), mark(bytes, copy));
      written += bytes.length;
    }
  }
  return folder;
}

export function writeSlices(folder: string, corpus: string): string {
  const series = ['dicom-ct-chest-lidc0314', 'dicom-ct-head-ge'];
  return writeCopies(
    folder,
    series.map((name) => join(corpus, 'ct', name)),
    '.dcm',
  );
}

function writeRecordings(folder: string, corpus: string): string {
  const studies = ['edf-eegmat', 'edf-eegmmidb-S003'];
  return writeCopies(
    folder,
    studies.map((name) => join(corpus, 'eeg', name)),
    '.edf',
  );
}

export const WORKLOADS = { volumes: writeSlices, recordings: writeRecordings };

export function smallFilePath(index: number): string {
  return `session-${Math.floor(index / FILES_PER_FOLDER)}/trial-${index}.csv`;
}

/** Text files of about 470 bytes. */
export function writeSmallFiles(folder: string, count: number, first = 0): string {
  for (let index = first; index < first + count; index++) {
    const path = join(folder, smallFilePath(index));
    if (index % FILES_PER_FOLDER === 0) mkdirSync(join(path, '..'), { recursive: true });
    const rows = Array.from(
      { length: 10 + (index % 40) },
      (_, row) => `${index},${row},${Math.sin(index + row).toFixed(4)}\n`,
    );
    writeFileSync(path, rows.join(''));
  }
  return folder;
}
