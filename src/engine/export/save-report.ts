import * as fs from 'node:fs';
import { ENCRYPTED, HEADER_BYTES, decodeHeader } from '../archive/header.js';
import type { KeyOptions } from '../archive/keys/key-options.js';
import { catalogFileOf } from '../archive/set/places.js';
import { asBuffer } from '../base/bytes.js';
import { attempt } from '../base/errors.js';
import { switchOption, type OptionsOf } from '../base/option.js';
import { onDisk } from '../base/path-text.js';
import type { OutputOptions } from '../options.js';
import { requireNoKeyAt, leaveFor, type Leave } from '../archive/writing/replaced.js';
import { diskProbe } from '../store/disk.js';
import { statsOf } from '../store/same-file.js';
import { OutputFile, requirePlace } from './output-file.js';

export const SAVE_OPTIONS = {
  /** Replace a file of that name, unless it is an archive or a key. */
  force: switchOption({
    flag: '--force',
    help: 'replace that file, unless it is an archive or a key',
  }),
};
export type SaveOptions = OptionsOf<typeof SAVE_OPTIONS> & KeyOptions & OutputOptions;

/** Throws what `saveReport` would about `output`, so that a job can learn it before the work. */
export function requireReportPlace(
  archive: string,
  output: string,
  options: SaveOptions = {},
): Leave {
  requireNoKeyAt(output, options);
  // A pipe or a device is not replaced, and its time changes as it is used.
  const isStream = attempt(`write ${output}`, () => statsOf(output)?.isFile() === false);
  const leave = isStream ? { force: options.force } : leaveFor(output, options);
  requirePlace({ archive, output, ...leave, noun: 'report' });
  return leave;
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
  const leave = requireReportPlace(archive, output, options);
  attempt(`write ${output}`, () => {
    const existing = statsOf(output);
    // A pipe or a device is written to, never replaced.
    if (existing && !existing.isFile()) return fs.writeFileSync(onDisk(output), bytes);
    const isPrivate = mayBeEncrypted(catalogFileOf(archive));
    const file = new OutputFile({ archive, output, ...leave, isPrivate, noun: 'report' });
    try {
      fs.writeFileSync(file.descriptor, bytes);
      fs.fsyncSync(file.descriptor);
      file.publish();
    } finally {
      file.release();
    }
  });
}
