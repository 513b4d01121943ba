// A job that writes keeps a record of itself past the end of its work, and cuts it off when it is
// done. So an unfinished file says whose it is, and a finished one holds no path of this machine.
import * as z from 'zod/mini';
import { ColdframeError, orDamage } from '../base/errors.js';
import { FrameKind, PREFIX_BYTES, readPrefix, seal, sealedOffset } from '../frames/frame.js';
import { LIMITS } from '../frames/limits.js';
import { count } from '../frames/schema.js';
import type { StorageFile, WriteTiming } from '../store/storage.js';
import type { FileStore } from '../store/store.js';
import type { ArchiveFile } from './archive-file.js';
import { outlinedFrame, parseOutlined, type Shown } from './catalog/format.js';
import type { DriveFile } from './drive-file.js';
import type { Encryption } from './keys/encryption.js';
import { marksBackwards, walkFrames } from './salvage/walk-frames.js';

/** The record moves this many of its lengths ahead, so that a long one is seldom written. */
const STRIDE = 16;

const jobRecord = z.object({
  /** Its own offset. */
  at: count(),
  /** Where the job's work starts. */
  start: count(),
  /** What the job is, as JSON. */
  job: z.string(),
});
export type JobRecord = z.infer<typeof jobRecord> & Partial<Shown>;

function hasFramesAfter(drive: DriveFile, from: number): boolean {
  for (const { kind } of walkFrames(drive, from)) if (kind !== FrameKind.job) return true;
  return false;
}

/** The last whole record that lies after `from`. Without a key, an encrypted one gives its outline. */
export function findJobRecord(
  { drive }: ArchiveFile,
  from: number,
  key?: Uint8Array,
): JobRecord | undefined {
  const { size } = drive;
  const floor = Math.max(from, size - LIMITS.frameBytes);
  for (const at of marksBackwards(drive, FrameKind.job, floor, size)) {
    const frame = drive.read(at, readPrefix(drive.read(at, PREFIX_BYTES))?.length ?? 0);
    const parsed = orDamage(() => parseOutlined(jobRecord, frame, key));
    if (parsed instanceof ColdframeError) continue;
    const record = { ...parsed[0], ...parsed[1] };
    if (sealedOffset(frame, [record.at]) === undefined) continue;
    // With other frames after it, it was copied before its job went on.
    return hasFramesAfter(drive, at + frame.length) ? undefined : record;
  }
  return undefined;
}

/** A file that keeps a job's record beyond all that is written to it, until `finish`. */
export class RecordedFile implements StorageFile {
  /** Where the record lies, or may lie. */
  private from = 0;
  private to: number;
  private finished = false;

  constructor(
    private readonly file: StorageFile,
    private readonly record: Pick<JobRecord, 'start' | 'job'> & { outline: string },
    size: number,
    private readonly encryption?: Encryption,
  ) {
    this.to = size;
  }

  get store(): FileStore {
    return this.file.store;
  }

  write(bytes: Uint8Array, offset: number, timing?: WriteTiming): void {
    const end = offset + bytes.length;
    if (!this.finished && end > this.from) this.moveRecord(end, timing);
    this.file.write(bytes, offset, timing);
  }

  drain(mostBytes?: number): Promise<void> {
    return this.file.drain(mostBytes);
  }

  /** Takes back what was written from `length` on. */
  truncate(length: number): void {
    this.file.truncate(length);
    [this.from, this.to] = [0, length];
    if (!this.finished) this.moveRecord(length);
  }

  finish(length: number): void {
    this.finished = true;
    this.file.truncate(length);
  }

  sync(): Promise<void> {
    return this.file.sync();
  }

  close(): void {
    this.file.close();
  }

  /** The new record is whole before the old one is written over. */
  private moveRecord(past: number, timing?: WriteTiming): void {
    const at = Math.max(this.to, past + (this.from > 0 ? STRIDE * (this.to - this.from) : 0));
    const { key, wrapped: keys } = this.encryption ?? {};
    const { start, job, outline } = this.record;
    const record: JobRecord = { at, start, job, keys };
    const outlineOf = (): JobRecord => ({ at, start, job: outline });
    const bytes = seal(outlinedFrame(FrameKind.job, record, outlineOf, key), at);
    this.file.write(bytes, at, timing);
    [this.from, this.to] = [at, at + bytes.length];
  }
}
