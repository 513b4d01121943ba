// How many bytes things take in a part, before they have been written.
import { belongingsBytes } from '../../archive/catalog/belongings.js';
import { allExtents, type Entry } from '../../archive/catalog/entry.js';
import { HEADER_BYTES } from '../../archive/header.js';
import { Cover } from '../../archive/parity/cover.js';
import { sum } from '../../base/collections.js';
import { nameOf, pathBytes } from '../../base/path-text.js';
import type { DataKind } from '../../layout/data-kinds.js';
import type { Demand } from './next-step.js';
import type { Unit } from './share.js';

/** An entry is listed in a journal and in both catalogs. */
const LISTINGS = 3;
const ENTRY_BYTES = 72;
/** Its place in the entry, and its frame's in the roots and the journal. */
const EXTENT_BYTES = 48;
const FRAME_BYTES = 128;
/** Data that does not compress grows by its frames. */
const MOST_GROWTH = 1.002;
/** What a kind of data usually shrinks to, at worst, until the part has coded some. */
const USUAL_SHARES: Record<DataKind, number> = {
  recording: 0.6,
  volume: 0.6,
  genome: 0.3,
  other: 1,
};
const RELATIVE_SHARE = 0.02;
const MARGIN = 1.1;

/** Where the last record may end, for the repair data to stay within a part's size. */
export function coveredBytesWithin(partSize: number, parityPercent: number): number {
  if (parityPercent === 0) return partSize;
  let [fits, exceeds] = [HEADER_BYTES + 1, partSize];
  while (exceeds - fits > 1) {
    const end = Math.floor((fits + exceeds) / 2);
    if (Cover.atPercent(HEADER_BYTES, end, parityPercent).end <= partSize) fits = end;
    else exceeds = end;
  }
  // Cells are whole, so a shorter range may have a little more repair data.
  return Math.floor(fits * 0.998);
}

/** Its folder's name is mostly that of its neighbours, and costs nothing. */
export function listingBytes(entry: Entry): number {
  const { path, linkTarget = '', hardLink = '', content } = entry;
  const text = pathBytes(nameOf(path) + linkTarget + hardLink).length;
  const extents = content ? allExtents(content).length : 0;
  return (
    LISTINGS * (ENTRY_BYTES + text + belongingsBytes(entry)) +
    EXTENT_BYTES * Math.max(0, extents - 1)
  );
}

/** What a unit says besides an entry. */
export function noteBytes({ item, omitted }: Unit): number {
  const noted = item.type === 'restated' ? item.row : item.type === 'cleared' ? item.path : '';
  return LISTINGS * (noted.length + sum(omitted, ({ path }) => ENTRY_BYTES + path.length));
}

/** Guesses what units will take, from what the part has made of their kind so far. */
export class Demands {
  private readonly seen = new Map<string, [sourceBytes: number, frameBytes: number]>();
  private readonly listings = new Map<Unit, number>();

  /** `caution` multiplies all that is not known for sure. */
  constructor(private readonly caution: number) {}

  of(unit: Unit): Demand {
    const { plan, other } = unit;
    const listed = plan?.input.attributes ?? other;
    const listing =
      this.listings.get(unit) ?? noteBytes(unit) + (listed ? listingBytes(listed) : 0);
    this.listings.set(unit, listing);
    if (!plan) return { atMost: this.caution * listing, likely: listing, hoped: listing };
    const { size } = plan.input;
    const [sourceBytes = 0, frameBytes = 0] = this.seen.get(plan.kind + plan.format) ?? [];
    const usual = plan.hasMembers ? 1 : USUAL_SHARES[plan.kind];
    const seen = sourceBytes > 0 ? frameBytes / sourceBytes : undefined;
    const share = unit.isRelative ? RELATIVE_SHARE : seen;
    return {
      atMost: this.caution * (listing + size * MOST_GROWTH + FRAME_BYTES * plan.regions.length),
      likely: listing + size * (share === undefined ? usual : share * MARGIN),
      hoped: listing + size * (share ?? usual / 2),
    };
  }

  learn({ plan, isRelative }: Unit, frameBytes: number): void {
    if (!plan || isRelative) return;
    const [source = 0, frames = 0] = this.seen.get(plan.kind + plan.format) ?? [];
    this.seen.set(plan.kind + plan.format, [source + plan.input.size, frames + frameBytes]);
  }
}
