import { createHash } from 'node:crypto';
import { fsync } from 'node:fs';
import { promisify } from 'node:util';
import type { Archive } from '../../archive/archive.js';
import type { Entry } from '../../archive/catalog/entry.js';
import { ColdframeError, attempt, causeOf } from '../../base/errors.js';
import type { Bundle, Write } from '../../export/bundle.js';
import { OutputFile, type OutputPlace } from '../../export/output-file.js';
import { TarBundle } from '../../export/tar.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import { UNCONFIRMED } from '../../pipeline/commit/write-commit.js';
import type { Job } from '../../pipeline/job.js';
import type { ExportReport } from '../../reports.js';
import { writeAt } from '../../store/disk.js';
import { confirmed, diskStorage } from '../../store/storage.js';
import { FileStore } from '../../store/store.js';
import { fillBundle } from './fill-bundle.js';

export type Exported = Pick<ExportReport, 'outputBytes' | 'digest' | 'warnings'>;

export interface BundleOrder {
  format: 'tar' | 'zip';
  archive: Archive;
  entries: Entry[];
  job: Job;
}

async function bundleOf(format: BundleOrder['format'], write: Write): Promise<Bundle> {
  if (format === 'tar') return new TarBundle(write);
  // Setting up the library and the web's streams would slow every command's start.
  const { ZipBundle } = await import('../../export/zip.js');
  return new ZipBundle(write);
}

export async function streamBundle(
  { format, archive, entries, job }: BundleOrder,
  write: (bytes: Uint8Array, offset: number) => ReturnType<Write>,
): Promise<Exported> {
  const hash = createHash('sha256');
  let outputBytes = 0;
  let failure: { error: unknown } | undefined;
  const bundle = await bundleOf(format, async (bytes) => {
    // Nobody knows how much of a failed write went out, so nothing may follow it.
    if (failure) throw failure.error;
    try {
      await write(bytes, outputBytes);
    } catch (error) {
      failure = { error };
      throw error;
    }
    hash.update(bytes);
    outputBytes += bytes.length;
  });
  await fillBundle(bundle, archive, entries, job).catch((error: unknown) => {
    throw error instanceof ColdframeError ? error : (failure?.error ?? error);
  });
  return { outputBytes, digest: hash.digest('hex'), warnings: bundle.warnings };
}

async function hashOnDrive(store: FileStore, job: Job): Promise<string> {
  const [hash, buffer, { size }] = [
    createHash('sha256'),
    Buffer.allocUnsafeSlow(BLOCK_BYTES),
    store,
  ];
  store.evictFromCache();
  job.begin('checking', size);
  for (let at = 0; at < size; at += buffer.length) {
    const length = store.readInto(buffer, at);
    hash.update(buffer.subarray(0, length));
    await job.advance(length);
  }
  return hash.digest('hex');
}

/** The file gets its name once it has been synced, and read back from the drive. */
export async function saveBundle(order: BundleOrder, place: OutputPlace): Promise<Exported> {
  const { output } = place;
  const file = attempt(`write ${output}`, () => new OutputFile(place));
  let left = 'Nothing was exported.';
  try {
    const { descriptor, draft, folder } = file;
    const exported = await streamBundle(order, (bytes, offset) =>
      writeAt(descriptor, bytes, offset),
    );
    const isSynced = await confirmed(promisify(fsync)(descriptor));
    if ((await hashOnDrive(new FileStore(descriptor, draft), order.job)) !== exported.digest)
      throw new ColdframeError(
        'failed',
        `${output} did not read back as it was written. Test the drive.`,
      );
    file.publish();
    left = 'It is complete, but may not have reached the disk.';
    const isStored = (await confirmed(diskStorage.syncFolder(folder))) && isSynced;
    return { ...exported, warnings: [...exported.warnings, ...(isStored ? [] : [UNCONFIRMED])] };
  } catch (error) {
    const ours = error instanceof ColdframeError;
    const what = ours ? error.parts : [`Cannot write ${output}: ${causeOf(error)}.`];
    throw new ColdframeError(ours ? error.kind : 'failed', [...what, ' ', left], { cause: error });
  } finally {
    file.release();
  }
}
