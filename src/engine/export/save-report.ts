import * as fs from 'node:fs';
import { ENCRYPTED, HEADER_BYTES, decodeHeader } from '../archive/header.js';
import { catalogFileOf } from '../archive/set/places.js';
import { asBuffer } from '../base/bytes.js';
import { attempt } from '../base/errors.js';
import { switchOption, type OptionsOf } from '../base/option.js';
import { onDisk } from '../base/path-text.js';
import { diskProbe } from '../store/disk.js';
import { OutputFile, requirePlace, statsOf } from './output-file.js';

export const SAVE_OPTIONS = {
  /** Replace a file of that name, unless it is an archive. */
  force: switchOption({ flag: '--force', help: 'replace that file, unless it is an archive' }),
};
export type SaveOptions = OptionsOf<typeof SAVE_OPTIONS>;

/** Throws what `saveReport` would about `output`, so that a job can learn it before the work. */
export function requireReportPlace(
  archive: string,
  output: string,
  { force }: SaveOptions = {},
): void {
  requirePlace({ archive, output, force, noun: 'report' });
}

/** An encrypted archive may well be readable by all. */
function mayBeEncrypted(archive: string): boolean {
  const { identity } = decodeHeader(asBuffer(diskProbe(archive).read(0, HEADER_BYTES)));
  return identity?.[1].includes(ENCRYPTED) ?? true;
}

/**
 * Saves a report on `archive`. It is no more widely readable than that, and replaces no archive.
 * It gets its name last, because half a list of checksums would pass its check.
 */
export function saveReport(
  archive: string,
  output: string,
  bytes: Uint8Array,
  options: SaveOptions = {},
): void {
  requireReportPlace(archive, output, options);
  attempt(`write ${output}`, () => {
    const existing = statsOf(output);
    // A pipe or a device is written to, never replaced.
    if (existing && !existing.isFile()) return fs.writeFileSync(onDisk(output), bytes);
    const { force } = options;
    const isPrivate = mayBeEncrypted(catalogFileOf(archive));
    const file = new OutputFile({ archive, output, force, isPrivate, noun: 'report' });
    try {
      fs.writeFileSync(file.descriptor, bytes);
      fs.fsyncSync(file.descriptor);
      file.publish();
    } finally {
      file.release();
    }
  });
}
