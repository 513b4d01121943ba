import { createHash } from 'node:crypto';
import type { Archive } from '../../archive/archive.js';
import type { FileEntry } from '../../archive/catalog/entry.js';
import { innerContent } from '../../archive/catalog/wrapping.js';
import { extentOf } from '../../archive/frame-store.js';
import { damage, isDamage, type ColdframeError } from '../../base/errors.js';
import type { Job } from '../job.js';
import { FrameFeed } from './frame-feed.js';
import { GzipRebuilder, type ContentReceiver } from './rebuild.js';

export interface Recovery {
  entry: FileEntry;
  recoveryMs: number;
  /** Unless this is set, all of the file's bytes were written and their SHA-256 matched. */
  damage?: ColdframeError;
}

/** Receives one file. The bytes of a `write` last until it returns. */
export interface Receiver {
  write?(bytes: Uint8Array): Promise<void> | void;
  end(recovery: Recovery): void;
}

/** A file's frames were whole but its SHA-256 did not match, and the GPU had a hand in it. */
class GpuInDoubt extends Error {
  constructor(readonly entry: FileEntry) {
    super();
  }
}

/** A file's longest extent, which places it among the others better than a shared header does. */
function mainPlace({ content }: FileEntry): [number, number] {
  const [frame = -1, offset = 0] = content.extents.reduce<number[]>(
    (best, extent) => (extent[2] > (best[2] ?? 0) ? extent : best),
    [],
  );
  return [frame, offset];
}

function inFrameOrder(entries: FileEntry[]): FileEntry[] {
  return entries
    .map((entry) => ({ entry, place: mainPlace(entry) }))
    .sort((a, b) => a.place[0] - b.place[0] || a.place[1] - b.place[1])
    .map(({ entry }) => entry);
}

async function recoverOne(
  entry: FileEntry,
  feed: FrameFeed,
  receiver: ContentReceiver,
  job: Job,
): Promise<Recovery> {
  const recovery: Recovery = { entry, recoveryMs: 0 };
  const hash = createHash('sha256');
  for (const [, offset, length] of entry.content.extents) {
    try {
      const frame = await feed.next();
      const bytes = extentOf(frame.bytes, offset, length);
      recovery.recoveryMs += length && (frame.recoveryMs * length) / frame.bytes.length;
      if (!recovery.damage) {
        hash.update(bytes);
        await receiver.write?.(bytes);
      }
    } catch (error) {
      if (!isDamage(error)) throw error;
      recovery.damage ??= error;
    }
    await job.advance(length);
  }
  if (!recovery.damage && hash.digest('hex') !== innerContent(entry.content).sha256) {
    if (job.dispatcher.mayHaveErred) throw new GpuInDoubt(entry);
    recovery.damage = damage('its SHA-256 does not match');
  }
  return recovery;
}

/** What decoding these files yields, before any gzip file is rebuilt. */
export function totalBytes(entries: FileEntry[]): number {
  return entries.reduce((sum, { content }) => sum + innerContent(content).size, 0);
}

/** Decodes files on the pool, in the order of their frames. Damage to one does not stop the rest. */
export async function recoverFiles(
  archive: Archive,
  entries: FileEntry[],
  job: Job,
  receive: (entry: FileEntry) => Receiver,
): Promise<void> {
  job.pool.expect(totalBytes(entries));
  const ordered = inFrameOrder(entries);
  const order = ordered.flatMap(({ content }) => content.extents.map(([frame]) => frame));
  const modes = new Map(
    ordered.flatMap(({ content }) =>
      content.extents.map(([frame]) => [frame, content.mode] as const),
    ),
  );
  const feed = new FrameFeed(archive.frames, job, order, modes);
  const gzips = new GzipRebuilder(archive, job, receive);
  try {
    for (const entry of ordered) {
      const receiver = await gzips.receive(entry);
      await receiver.end(await recoverOne(entry, feed, receiver, job));
      await job.advance(0, 1);
    }
    await gzips.flush();
  } finally {
    await feed.close();
  }
}

/**
 * As `recoverFiles`, but the GPU may do the work. Its word alone never declares a file damaged: the
 * CPU starts that file again, with a new receiver, and does the rest.
 */
export async function recoverFilesOnAnyDevice(
  archive: Archive,
  entries: FileEntry[],
  job: Job,
  receive: (entry: FileEntry) => Receiver,
): Promise<void> {
  const left = new Set(entries);
  let doubted: FileEntry | undefined;
  const watch = (entry: FileEntry): Receiver => {
    const receiver = receive(entry);
    return {
      ...receiver,
      end(recovery) {
        if (entry === doubted && !recovery.damage) {
          job.dispatcher.giveUpGpu('a file that the GPU recovered did not match its SHA-256');
        }
        left.delete(entry);
        receiver.end(recovery);
      },
    };
  };

  job.dispatcher.recoversOnGpu = true;
  try {
    await recoverFiles(archive, entries, job, watch);
  } catch (error) {
    if (!(error instanceof GpuInDoubt)) throw error;
    doubted = error.entry;
  } finally {
    job.dispatcher.recoversOnGpu = false;
  }
  if (doubted) await recoverFiles(archive, [...left], job, watch);
}
