import { createHash } from 'node:crypto';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { derivedKey } from '../engine/frames/cipher.js';
import { unknownCopy, type Copy } from './copies.js';
import type { JobRecord } from './job-record.js';
import { notesOf } from './notes.js';
import { isOld, type OldRecord, stampOfOld, upgraded, withOldChecks } from './old-records.js';
import { isSealed, seal, unseal } from './sealed-text.js';
import { writePrivately } from './write-privately.js';

export function emptyRecord(): JobRecord {
  return {
    sources: [],
    followed: [],
    packed: null,
    lateOmissions: [],
    changed: [],
    notes: notesOf([], []),
  };
}

function nameOfCopy(stamp: string): string {
  return `copy-${createHash('sha256').update(stamp).digest('hex')}`;
}

function nameOfErasure(place: string): string {
  return `erasure-${createHash('sha256').update(place).digest('hex')}`;
}

function nameOfSet(id: string): string {
  return `set-${createHash('sha256').update(id).digest('hex')}`;
}

/** The records that must go once an archive is written again. */
export interface Erasure {
  /** Of its commits, the last one first. */
  digests: string[];
  stamp: string;
}

/** Records on disk: of each commit by its digest, and of each copy by its stamp. Losing one loses no data. */
export class Records {
  constructor(
    private readonly folder: string,
    private readonly key?: Uint8Array,
    /** So that damage is not forgotten where the folder cannot be written. */
    private readonly copies = new Map<string, { copy: Copy; key?: Uint8Array }>(),
  ) {}

  /** The same records, as those of an encrypted archive are kept: readable only with its key. */
  sealedWith(archiveKey: Uint8Array): Records {
    const key = derivedKey(archiveKey, new Uint8Array(), 'coldframe records');
    return new Records(this.folder, key, this.copies);
  }

  async read(digest: string): Promise<JobRecord> {
    const record = { ...emptyRecord(), ...(await this.load(digest)) } as JobRecord | OldRecord;
    if (!isOld(record)) return record;
    if (record.checkedFile !== '') {
      const stamp = stampOfOld(record);
      await this.writeCopy(stamp, withOldChecks(await this.readCopy(stamp), digest, record));
    }
    const current = upgraded(record);
    await this.write(digest, current);
    return current;
  }

  async write(digest: string, record: JobRecord): Promise<void> {
    // A commit whose record is damaged has no digest.
    if (digest !== '') await this.save(digest, record);
  }

  erase(digest: string): Promise<void> {
    return rm(this.fileOf(digest), { force: true });
  }

  async readCopy(stamp: string): Promise<Copy> {
    return (
      this.copies.get(stamp)?.copy ?? { ...unknownCopy(), ...(await this.load(nameOfCopy(stamp))) }
    );
  }

  async writeCopy(stamp: string, copy: Copy): Promise<void> {
    // An encrypted archive that has ceased to open is still one.
    const key = this.key ?? this.copies.get(stamp)?.key;
    this.copies.set(stamp, { copy, key });
    // The old one may vouch for an archive that has since been found damaged.
    if (!(await this.save(nameOfCopy(stamp), copy, key))) await this.dropCopy(stamp);
  }

  /** For a copy that a job has written to, and that has another stamp now. */
  async eraseCopy(stamp: string): Promise<void> {
    this.copies.delete(stamp);
    await this.dropCopy(stamp);
  }

  /** Of all the commits of a set that have had a record. They change whenever a part is written again. */
  async digestsOfSet(id: string): Promise<string[]> {
    const { digests = [] }: { digests?: string[] } = await this.load(nameOfSet(id));
    return digests;
  }

  async noteInSet(id: string, digest: string): Promise<void> {
    const known = await this.digestsOfSet(id);
    if (!known.includes(digest)) await this.save(nameOfSet(id), { digests: [...known, digest] });
  }

  /** It names no file, and is kept in the clear: the job may change the archive's key. */
  async planErasure(place: string, erasure: Erasure): Promise<void> {
    await this.save(nameOfErasure(place), erasure);
  }

  async plannedErasure(place: string): Promise<Erasure | undefined> {
    const { digests, stamp = '' }: Partial<Erasure> = await this.load(nameOfErasure(place));
    return digests && { digests, stamp };
  }

  async carryOut(place: string, { digests, stamp }: Erasure): Promise<void> {
    await Promise.all([...digests.map((digest) => this.erase(digest)), this.eraseCopy(stamp)]);
    await this.erase(nameOfErasure(place));
  }

  private dropCopy(stamp: string): Promise<void> {
    return this.erase(nameOfCopy(stamp)).catch(() => undefined);
  }

  private async load(name: string): Promise<object> {
    try {
      const bytes = await readFile(this.fileOf(name));
      // A doubt is noted even where the archive does not open.
      return JSON.parse(String(this.key && isSealed(bytes) ? unseal(bytes, this.key) : bytes));
    } catch {
      return {};
    }
  }

  private async save(name: string, value: object, key = this.key): Promise<boolean> {
    try {
      // Paths can identify a patient, so the folder is the user's alone.
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      const text = JSON.stringify(value);
      await writePrivately(this.fileOf(name), key ? seal(text, key) : text);
      return true;
    } catch (error) {
      console.error('The record of a job could not be saved.', error);
      return false;
    }
  }

  private fileOf(name: string): string {
    return join(this.folder, `${name}.json`);
  }
}
