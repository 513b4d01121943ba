// Files that were packed in step share all their frames. They are recovered side by side, so that each
// frame is decoded once and soon let go.
import pLimit from 'p-limit';
import type { FileEntry } from '../../archive/catalog/entry.js';
import type { Extent } from '../../archive/catalog/extent.js';
import { groupsOf } from '../../base/collections.js';
import type { DecodedFrame } from './decoded-frames.js';
import type { FrameFeed, FrameUse } from './frame-feed.js';

/** Copies of such files share the frames too, and there may be any number of them. */
const MOST_IN_STEP = 8;

/** The entries in their order, but those that start with the same frames of reads together. */
export function setsInStep(entries: FileEntry[]): FileEntry[][] {
  const keyOf = (entry: FileEntry): unknown => {
    const { mode, extents } = entry.content;
    return mode === 'reads' && extents.length > 1 ? `${extents[0]?.[0]} ${extents[1]?.[0]}` : entry;
  };
  return groupsOf(entries, keyOf).flatMap((all) =>
    Array.from({ length: Math.ceil(all.length / MOST_IN_STEP) }, (_, index) =>
      all.slice(index * MOST_IN_STEP, (index + 1) * MOST_IN_STEP),
    ),
  );
}

/** The first extent of each file, then the second of each, and so on. */
export function* usesOf(set: FileEntry[]): Generator<FrameUse> {
  const rounds = Math.max(...set.map(({ content }) => content.extents.length));
  for (let round = 0; round < rounds; round++) {
    for (const { content } of set) {
      const extent = content.extents[round];
      if (extent) yield { frame: extent[0], mode: content.mode };
    }
  }
}

/** Serves the uses of `usesOf` in rounds. One begins when every file has asked for more, or has left. */
export class FramesInStep {
  private readonly active: Set<FileEntry>;
  private readonly waiting: (() => void)[] = [];
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly feed: FrameFeed,
    private readonly set: FileEntry[],
    private readonly firstUse: number,
  ) {
    this.active = new Set(set);
  }

  /** The frame of a file's next extent. It lasts until that file asks again, or leaves. */
  async frameFor(entry: FileEntry, round: number): Promise<DecodedFrame> {
    await new Promise<void>((begin) => {
      this.waiting.push(begin);
      this.beginIfAllWait();
    });
    let [roundStart, place] = [this.firstUse, 0];
    for (const [index, { content }] of this.set.entries()) {
      roundStart += Math.min(content.extents.length, round);
      if (index < this.set.indexOf(entry) && round < content.extents.length) place++;
    }
    const [frame] = entry.content.extents[round] as Extent;
    return this.inTurn(() => this.feed.frameFor(frame, roundStart + place, roundStart));
  }

  leave(entry: FileEntry): void {
    this.active.delete(entry);
    this.beginIfAllWait();
  }

  private beginIfAllWait(): void {
    if (this.waiting.length >= this.active.size)
      for (const begin of this.waiting.splice(0)) begin();
  }
}
