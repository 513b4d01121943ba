import { ColdframeError, orDamage } from '../../base/errors.js';
import { byPath, type PathText } from '../../base/path-text.js';
import { FrameKind, digestOf, type FramePlace, type FrameReader } from '../../frames/frame.js';
import { LIMITS } from '../../frames/limits.js';
import type { ArchiveFile } from '../archive-file.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { fromRow } from '../catalog/entry-row.js';
import type { PageRow, Root } from '../catalog/format.js';
import { journalPlaces, parseJournal } from '../catalog/journal.js';
import { without } from '../../base/collections.js';
import { updateCatalog } from '../catalog/update.js';
import { Commit } from '../commit.js';
import { nextRoot } from '../next-root.js';

/** What journals tell of a commit whose catalog is lost. Its pages exist only in memory. */
export class SalvagedCommit extends Commit {
  constructor(
    root: Root,
    private readonly frames: [number: number, place: FramePlace][],
    private readonly pages: Map<PageRow, Uint8Array>,
    /** With a key: what each journal gives as the digest of its commit's first. */
    readonly firstDigests: Uint8Array[],
  ) {
    super(root, 0);
  }

  override get frameCount(): number {
    return this.frames.reduce((most, [number]) => Math.max(most, number + 1), this.root.firstFrame);
  }

  override dataFrames(): [number, FramePlace][] {
    return this.frames;
  }

  override pageFrame(file: FrameReader, row: PageRow): Uint8Array {
    return this.pages.get(row) ?? super.pageFrame(file, row);
  }
}

/** Puts the journals that follow `base` together, if there are any. */
export function salvageCommit(file: ArchiveFile, base?: Commit): SalvagedCommit | undefined {
  const entries = new Map<PathText, Entry>();
  const frames: [number, FramePlace][] = [];
  const firstDigests: Uint8Array[] = [];
  let keys = base?.root.keys;
  for (const offset of file.search().journals.filter((at) => at >= (base?.recordEnd ?? 0))) {
    orDamage(() => {
      const frame = file.frame(offset, FrameKind.journal);
      const journal = parseJournal(frame, file.key);
      keys ??= journal.keys;
      firstDigests.push(Uint8Array.from(journal.first ?? digestOf(frame)));
      for (const entry of journal.entries.map(fromRow)) entries.set(entry.path, entry);
      for (const [index, place] of journalPlaces(journal, frame.length).slice(1).entries()) {
        if (journal.firstFrame + index < LIMITS.frames) {
          frames.push([journal.firstFrame + index, place]);
        }
      }
    });
  }
  // Without its key, an encrypted archive shows frames and no entries.
  const isLocked = !!keys && !file.key;
  if ((isLocked ? frames.length : entries.size) === 0) return undefined;

  const before = base && new Catalog(file, base);
  const update = orDamage(() => updateCatalog(before, [...entries.values()].sort(byPath)));
  if (update instanceof ColdframeError) return undefined;
  const { written, ...listing } = without(update, 'changes');
  const root = {
    ...nextRoot(base, !!keys),
    keys,
    ...listing,
    time: base?.root.time ?? 0,
    early: [],
    late: [],
    parity: base?.root.parity ?? 0,
  };
  const pages = new Map(written.map(({ row, frame }) => [row, frame().bytes]));
  return new SalvagedCommit(root, frames, pages, firstDigests);
}
