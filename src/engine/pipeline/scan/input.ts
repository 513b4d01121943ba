import { closeSync, statSync, statfsSync, type BigIntStats } from 'node:fs';
import type { Attributes } from '../../archive/catalog/entry.js';
import { onDisk, type PathText } from '../../base/path-text.js';
import type { ByteSource, Probe } from '../../layout/byte-source.js';
import { diskProbe, openForReading, readInto, type FolderListings } from '../../store/disk.js';

/** Linux renews a mapped file's times whenever its pages have been flushed: twice a minute, by default. */
const RECENT_MS = 15 * 60 * 1000;
const NS_PER_MS = 1_000_000n;
/** The magic numbers of tmpfs and ramfs, which flush nothing. */
const IN_MEMORY = [0x01021994, 0x858458f6];
const timesShowMapping = new Map<bigint, boolean>();

/** Whether writes through a mapping show in a file's times at all, while it stays mapped. */
function showsMappedWrites(location: string, device: bigint): boolean {
  let shows = timesShowMapping.get(device);
  shows ??= process.platform === 'linux' && !IN_MEMORY.includes(statfsSync(onDisk(location)).type);
  timesShowMapping.set(device, shows);
  return shows;
}

export interface InputReader {
  /** Fills `target`, or as much of it as there is. */
  readInto(target: Uint8Array, offset: number): number;
  close(): void;
}

export function readerOf(source: ByteSource): InputReader {
  return {
    readInto(target, offset) {
      const bytes = source.read(offset, target.length);
      target.set(bytes);
      return bytes.length;
    },
    close: () => undefined,
  };
}

/** A file to be packed. */
export interface Input {
  attributes: Attributes;
  size: number;
  probe(): Probe;
  open(): InputReader;
  /** Whether it differs from when it was last looked at. If so, its size and attributes are renewed. */
  changed(): boolean;
  /** Whether it may be written to in a way that `changed` does not show. */
  mayChangeUnseen?(): boolean;
}

export function attributesOf(
  path: PathText,
  type: Attributes['type'],
  stats: BigIntStats,
): Attributes {
  return {
    path,
    type,
    permissions: Number(stats.mode) & 0o7777,
    group: Number(stats.gid),
    modifiedNs: stats.mtimeNs,
  };
}

export class DiskInput implements Input {
  attributes: Attributes;
  size: number;
  /** Unlike the modification time, it cannot be set back. */
  private changedNs: bigint;
  private timesShowMapping = false;

  constructor(
    path: PathText,
    readonly location: string,
    stats: BigIntStats,
    private readonly listings: FolderListings,
  ) {
    this.attributes = attributesOf(path, 'file', stats);
    this.size = Number(stats.size);
    this.changedNs = stats.ctimeNs;
  }

  probe(): Probe {
    return diskProbe(this.location, this.size, this.listings);
  }

  open(): InputReader {
    const descriptor = openForReading(this.location);
    return {
      readInto: (target, offset) => readInto(descriptor, target, offset),
      close: () => closeSync(descriptor),
    };
  }

  /** A write through a mapping moves no time at once. This holds as of the last call of `changed`. */
  mayChangeUnseen(): boolean {
    return !this.timesShowMapping || Number(this.changedNs / NS_PER_MS) > Date.now() - RECENT_MS;
  }

  changed(): boolean {
    const stats = statSync(onDisk(this.location), { bigint: true });
    if (!stats.isFile()) throw new Error('it is no longer a file');
    this.timesShowMapping = showsMappedWrites(this.location, stats.dev);
    const same =
      stats.ctimeNs === this.changedNs &&
      stats.mtimeNs === this.attributes.modifiedNs &&
      Number(stats.size) === this.size;
    if (same) return false;
    this.attributes = attributesOf(this.attributes.path, 'file', stats);
    this.size = Number(stats.size);
    this.changedNs = stats.ctimeNs;
    return true;
  }
}
