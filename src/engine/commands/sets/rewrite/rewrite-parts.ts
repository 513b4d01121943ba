// Writes parts of a set again under new names, verifies them, and installs an index that lists them.
import { randomBytes } from 'node:crypto';
import type { Archive } from '../../../archive/archive.js';
import { Keyring } from '../../../archive/keys/keyring.js';
import { openPart } from '../../../archive/set/open-part.js';
import type { PartFiles } from '../../../archive/set/part-files.js';
import type { PartRow } from '../../../archive/set/records.js';
import type { WorkFolder } from '../../../archive/set/work-folder.js';
import { asBuffer } from '../../../base/bytes.js';
import { sum } from '../../../base/collections.js';
import { ColdframeError, damage, isDamage } from '../../../base/errors.js';
import { counted, someOf } from '../../../base/wording.js';
import type { Writing } from '../../../pipeline/commit/write-commit.js';
import type { Job } from '../../../pipeline/job.js';
import { installIndex } from '../../../pipeline/sets/write-index.js';
import { PRIVATE, inheritAccess } from '../../../store/access.js';
import { accessOfCopy } from '../../copy-place.js';
import { NO_EDIT } from './cargo.js';
import { NextIndex } from './next-index.js';
import { OldPart, type Change, type Rewritten, type Target } from './old-part.js';

const ID_BYTES = 4;

export function targetIn(work: WorkFolder, isCopy: boolean, warnings: string[]): Target {
  return { work, isCopy, warnings, id: randomBytes(ID_BYTES).toString('hex'), written: new Map() };
}

export const isHere = (index: Archive, { name }: PartRow): boolean =>
  !!index.partFiles?.isHere(name);

/** `outcome` completes "so". */
export function requirePresent(index: Archive, rows: PartRow[], outcome: string): void {
  const absentParts = rows
    .filter((row) => !isHere(index, row))
    .map(({ name, bytes, files }) => ({ name, bytes, files, present: false }));
  const absent = absentParts.map(({ name }) => name);
  if (absent.length === 0) return;
  const message = `${index.path} lacks ${counted(absent.length, 'part')} that must be written again, so ${outcome}: ${someOf(absent)}.`;
  throw Object.assign(new ColdframeError('failed', message), { absentParts });
}

/** Opens a part by itself, if it is the one that the index lists. */
export async function withListedPart<T>(
  index: Archive,
  row: PartRow,
  job: Job,
  use: (part: Archive) => T | Promise<T>,
): Promise<T> {
  // A job that encrypts a plain set has a key, and that is not for these.
  const keyring = index.encryption ? job.keyring : new Keyring();
  let part: Archive | undefined;
  try {
    part = openPart((index.partFiles as PartFiles).pathOf(row.name), keyring, index.encryption);
    part.requireSound();
    if (part.digest !== asBuffer(row.digest).toString('hex'))
      throw damage('it is not the one that the index lists');
    return await use(part);
  } catch (error) {
    if (part && !isDamage(error)) throw error;
    if (!(error instanceof ColdframeError)) throw error;
    throw damage(`in its part ${row.name}, ${error.message.replace(/\.$/, '')}`, error);
  } finally {
    part?.close();
  }
}

/** Nothing counts until the index is in place. `letGo` closes the old one, which Windows would not replace otherwise. */
export async function rewriteParts(
  index: Archive,
  rows: PartRow[],
  change: Change,
  target: Target,
  job: Job,
  letGo?: () => void,
): Promise<Map<string, Rewritten>> {
  const { work, id, isCopy, warnings } = target;
  const { edit = NO_EDIT, encryption } = change;
  if (encryption) job.keyring.remember(encryption);
  const rewritten = new Map<string, Rewritten>();
  const totals = {
    totalBytes: sum(rows, ({ bytes }) => bytes),
    totalFiles: sum(rows, ({ files }) => files),
  };
  let [doneBytes, doneFiles] = [0, 0];
  for (const row of rows) {
    job.showAs({ stage: 'packing', doneBytes, doneFiles, ...totals }, row.bytes, row.files);
    const rewrite = async (part: Archive): Promise<Rewritten> =>
      (await OldPart.survey(part, edit, job)).rewrite(change, target);
    rewritten.set(row.name, await withListedPart(index, row, job, rewrite));
    [doneBytes, doneFiles] = [doneBytes + row.bytes, doneFiles + row.files];
  }

  job.showAs({ stage: 'checking', doneBytes, doneFiles, ...totals });
  const write = async (writing: Writing): Promise<Archive> => {
    const written = await new NextIndex(index, rewritten, change, job).write(writing, target);
    const { store } = index;
    if (!isCopy && writing.latest)
      warnings.push(...inheritAccess(writing.latest.store, store.forWorker().path, store.stats()));
    letGo?.();
    return written;
  };
  const access = isCopy ? accessOfCopy(index.store) : PRIVATE;
  const retired = isCopy ? undefined : [...rewritten.keys()];
  warnings.push(...(await installIndex(work, { id, access, encryption, retired, write }, job)));
  return rewritten;
}
