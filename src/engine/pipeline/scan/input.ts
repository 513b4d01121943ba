import { closeSync, statSync, statfsSync, type BigIntStats } from 'node:fs';
import type { Attributes } from '../../archive/catalog/entry.js';
import { addon } from '../../base/addon.js';
import { copyBytes } from '../../base/bytes.js';
import { onDisk, type PathText } from '../../base/path-text.js';
import type { Range } from '../../base/ranges.js';
import { NS_PER_MS } from '../../base/units.js';
import type { ByteSource, Probe } from '../../layout/byte-source.js';
import {
  diskProbe,
  openForReading,
  readInto,
  realPath,
  type FolderListings,
} from '../../store/disk.js';
import { modeWithout } from '../../store/owners/access-list.js';
import { readBelongings } from '../../store/owners/read-belongings.js';
import type { Expansion } from '../../wrappers/expanded-source.js';

/** Linux renews a mapped file's times whenever its pages have been flushed: twice a minute, by default. */
const RECENT_MS = 15 * 60 * 1000;
/** The magic numbers of tmpfs and ramfs, which flush nothing. */
const IN_MEMORY = [0x01021994, 0x858458f6];
const devicesShowingMapping = new Map<bigint, boolean>();

/** Whether writes through a mapping show in a file's times at all, while it stays mapped. */
function showsMappedWrites(location: string, device: bigint): boolean {
  let shows = devicesShowingMapping.get(device);
  shows ??= process.platform === 'linux' && !IN_MEMORY.includes(statfsSync(onDisk(location)).type);
  devicesShowingMapping.set(device, shows);
  return shows;
}

export interface InputReader {
  /** Fills `target`, or as much of it as there is. */
  readInto(target: Uint8Array, offset: number): number;
  /** Makes later writes through a mapping show in the file's times, where the system can. */
  watchMappedWrites?(): void;
  close(): void;
}

export function readerOf(source: ByteSource): InputReader {
  return {
    readInto(target, offset) {
      const bytes = source.read(offset, target.length);
      copyBytes(bytes, target);
      return bytes.length;
    },
    close: () => undefined,
  };
}

/** What another thread needs to read a file on disk, and to tell whether it has changed. */
export interface InputHandle {
  location: string;
  size: number;
  modifiedNs: bigint;
  changedNs: bigint;
  /** Set where the input is the file with these streams expanded. */
  content?: { streams: Expansion[]; size: number };
  /** Set where the input is only this range of the file. */
  range?: Range;
}

/** The part of an input that reading needs. */
export interface Readable {
  readonly size: number;
  open(): InputReader;
  /** Whether it differs from when it was looked at. */
  changed(): boolean;
}

/** A file to be packed. */
export interface Input extends Readable {
  readonly attributes: Attributes;
  probe(): Probe;
  /** The same file as it is now. An input itself never changes, since readings under way rely on its size. */
  renewed?(): Input;
  /** Whether it may be written to in a way that `changed` does not show. */
  mayChangeUnseen?(): boolean;
  /** For reading a range, or all of it. Without one, only the job's own thread can. */
  handle?(range?: Range): InputHandle | undefined;
}

function openOnDisk(location: string): InputReader {
  const descriptor = openForReading(location);
  return {
    readInto: (target, offset) => readInto(descriptor, target, offset),
    watchMappedWrites: () =>
      addon<{ startWriteBack(descriptor: number): void }>().startWriteBack(descriptor),
    close: () => closeSync(descriptor),
  };
}

function fileStats(location: string): BigIntStats {
  const stats = statSync(onDisk(location), { bigint: true });
  if (!stats.isFile()) throw new Error('it is no longer a file');
  return stats;
}

function hasChanged({ location, size, modifiedNs, changedNs }: InputHandle): boolean {
  const stats = fileStats(location);
  return stats.ctimeNs !== changedNs || stats.mtimeNs !== modifiedNs || Number(stats.size) !== size;
}

export function fileOfHandle(handle: InputHandle): Readable {
  return {
    size: handle.size,
    open: () => openOnDisk(handle.location),
    changed: () => hasChanged(handle),
  };
}

/** A range of a file, as if that were all of it. */
export function rangeOfFile(file: Readable, [start, end]: Range): Readable {
  const size = end - start;
  return {
    size,
    changed: () => file.changed(),
    open() {
      const reader = file.open();
      return {
        readInto: (target, offset) =>
          reader.readInto(target.subarray(0, size - offset), start + offset),
        watchMappedWrites: () => reader.watchMappedWrites?.(),
        close: () => reader.close(),
      };
    },
  };
}

/** Windows has only a file's read-only mark. What Node makes of it would shut a folder, and let anyone write. */
export function permissionsOf(
  type: Attributes['type'],
  mode: number,
  platform = process.platform,
): number {
  if (platform !== 'win32') return mode & 0o7777;
  return { file: 0o444 | (mode & 0o200), folder: 0o755, link: 0o777 }[type];
}

/** The start of a file, for a trial. */
export function firstBytes(input: Input, size: number): Input {
  return {
    ...rangeOfFile(input, [0, size]),
    attributes: input.attributes,
    probe: () => input.probe(),
    changed: () => false,
  };
}

export function attributesOf(
  path: PathText,
  type: Attributes['type'],
  stats: BigIntStats,
): Attributes {
  return {
    path,
    type,
    permissions: permissionsOf(type, Number(stats.mode)),
    group: Number(stats.gid),
    modifiedNs: stats.mtimeNs,
    ownership: undefined,
  };
}

export type Owners = 'kept' | 'skipped';

/** Adds a path's owners and the like to its attributes, and returns why if some cannot be kept. */
export function noteBelongings(
  attributes: Attributes,
  location: string,
  stats: BigIntStats,
  owners: Owners,
): string | undefined {
  const { ownership, extended, fault } = readBelongings(location, stats);
  if (owners === 'skipped') {
    attributes.permissions = modeWithout(ownership?.accessList, attributes.permissions);
    return undefined;
  }
  attributes.ownership = ownership;
  if (extended) attributes.extended = extended;
  return fault;
}

export class DiskInput implements Input {
  /** Set if its attributes have been through `noteBelongings`. */
  owners?: Owners;
  readonly attributes: Attributes;
  readonly size: number;
  /** Unlike the modification time, it cannot be set back. */
  private readonly changedNs: bigint;
  private readonly timesShowMapping: boolean;

  constructor(
    path: PathText,
    readonly location: string,
    stats: BigIntStats,
    private readonly listings: FolderListings,
  ) {
    this.attributes = attributesOf(path, 'file', stats);
    this.size = Number(stats.size);
    this.changedNs = stats.ctimeNs;
    this.timesShowMapping = showsMappedWrites(location, stats.dev);
  }

  probe(): Probe {
    return diskProbe(this.location, this.size, this.listings);
  }

  open(): InputReader {
    return openOnDisk(this.location);
  }

  handle(): InputHandle {
    const { location, size, changedNs } = this;
    return { location, size, modifiedNs: this.attributes.modifiedNs, changedNs };
  }

  /** A write through a memory map does not change the file's times at once. */
  mayChangeUnseen(): boolean {
    return !this.timesShowMapping || Number(this.changedNs / NS_PER_MS) > Date.now() - RECENT_MS;
  }

  changed(): boolean {
    return hasChanged(this.handle());
  }

  renewed(): DiskInput {
    const { attributes, location, listings } = this;
    const stats = fileStats(location);
    const input = new DiskInput(attributes.path, location, stats, listings);
    input.owners = this.owners;
    // A fault here leaves the file's extended attributes as the scan found them.
    if (this.owners && noteBelongings(input.attributes, realPath(location), stats, this.owners))
      input.attributes.extended = attributes.extended;
    return input;
  }
}
