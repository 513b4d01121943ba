// What a container is, given what its members are.
import { groupsOf, sum } from '../../base/collections.js';
import { counted } from '../../base/wording.js';
import { shifted } from '../../layout/blocks.js';
import type { Region } from '../../layout/shape.js';
import type { Member } from '../reading.js';
import type { Recognition } from '../recognition.js';
import { regionsInSliceOrder } from './slice-order.js';

/** Each costs extents in the catalog. */
const MAX_REGIONS = 2 ** 19;
/** A member's header, padding and entry in a directory, at most. */
const MEMBER_OVERHEAD_BYTES = 1536;

/** A file as it is coded: with the content of each stream that was opened in that stream's place. */
export interface Expanded {
  recognition: Recognition;
  bytes: number;
}

export interface FoundMember extends Expanded {
  member: Member;
}

function isSequence({ shape }: Region): boolean {
  return shape.kind === 'sequence';
}

/** Sequence takes in the short headers around it, which saves their extents. */
function withSequencesJoined(regions: Region[], bytes: number): Region[] {
  const joined: Region[] = [];
  for (const region of regions) {
    const last = joined.at(-1);
    const end = region.offset + region.length;
    const gap = region.offset - (last ? last.offset + last.length : 0);
    const joins = isSequence(region) && (!last || isSequence(last)) && gap <= MEMBER_OVERHEAD_BYTES;
    const offset = joins ? (joined.pop()?.offset ?? 0) : region.offset;
    joined.push(joins ? { ...region, offset, length: end - offset } : region);
  }
  // So does the directory at the end, where there is nothing else.
  const [only, another] = joined;
  const isAll =
    only &&
    !another &&
    isSequence(only) &&
    bytes - only.length <= regions.length * MEMBER_OVERHEAD_BYTES;
  return isAll ? [{ ...only, offset: 0, length: bytes }] : joined;
}

function regionsOf(found: FoundMember[], bytes: number): Region[] {
  const reordered = regionsInSliceOrder(found.map(({ recognition }) => recognition));
  let growth = 0;
  const regions = found.flatMap(({ member, recognition, bytes: own }) => {
    const start = member.offset + growth;
    growth += own - member.length;
    return shifted(reordered.get(recognition) ?? recognition.regions, start);
  });
  return withSequencesJoined(regions, bytes).slice(0, MAX_REGIONS);
}

function largest<Item>(items: Item[], bytesOf: (item: Item) => number): Item | undefined {
  return items.reduce<Item | undefined>(
    (best, item) => (best === undefined || bytesOf(item) > bytesOf(best) ? item : best),
    undefined,
  );
}

function summarise(
  { member, recognition: { format, summary } }: FoundMember,
  count: number,
): string {
  if (member.match)
    return count > 1 && summary ? `${summary}; ${counted(count, 'variable')}` : summary;
  return [counted(count, 'file'), [format, summary].filter(Boolean).join(', ')]
    .filter(Boolean)
    .join(': ');
}

/** `found` are some of the container's `count` members, in its order. The bulk of them stands for it. */
export function joinMembers(outer: Expanded, found: FoundMember[], count: number): Expanded {
  const bytes = outer.bytes + sum(found, ({ member, bytes: own }) => own - member.length);
  const bytesOf = ({ bytes: own }: FoundMember): number => own;
  const formats = groupsOf(found, ({ recognition: { kind, format } }) => `${kind} ${format}`);
  const main = largest(largest(formats, (alike) => sum(alike, bytesOf)) ?? [], bytesOf);
  if (!main) return outer;
  const { kind, reason, series } = main.recognition;
  const recognition: Recognition = {
    ...outer.recognition,
    kind,
    summary: summarise(main, count),
    regions: regionsOf(found, bytes),
    series: count === 1 && main.member.match ? series : undefined,
    reason: outer.recognition.reason ?? reason,
  };
  return { recognition, bytes };
}
