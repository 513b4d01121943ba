// Roots and journals tell their own offsets: "Frames that have moved" in docs/format/damage.md.
import { catalogValue, layOut, requireKnownRoot } from './commits.js';
import { Kind, type Content, type FrameFile, type Mark, type Place } from './frames.js';
import { HEADER_BYTES, MAGIC } from './header.js';
import { parseJournal } from './journals.js';
import { asMap } from './refusal.js';

export interface Landmark extends Place {
  kind: number;
  shift: number;
  /** It accounts for the offsets from `from` up to `to`. */
  from: number;
  to: number;
  /** The offsets of the roots among them. */
  roots: Set<number>;
}

/** What a frame says of itself: the offsets that it may have, and what it accounts for. */
type Claim = Pick<Landmark, 'from' | 'to' | 'roots'> & { offsets: number[] };

function journalClaim(content: Content, length: number): Claim {
  const { offset, end } = parseJournal(content, length);
  return { offsets: [offset], from: offset, to: end, roots: new Set() };
}

function rootClaim({ content }: Content, length: number, inPlace: boolean): Claim {
  const root = asMap(catalogValue(content));
  // One that has moved may be a stored archive's, whose features are not this one's.
  if (inPlace) requireKnownRoot(root);
  const { roots, earlier, record } = layOut(root, length);
  return {
    offsets: roots.map(({ offset }) => offset),
    from: 0,
    to: record.offset + record.length,
    roots: new Set([...earlier.flat(), ...roots].map(({ offset }) => offset)),
  };
}

function readLandmark(file: FrameFile, mark: Mark): Landmark | undefined {
  const { kind, length, position } = mark;
  const readClaim = { [Kind.root]: rootClaim, [Kind.journal]: journalClaim }[kind];
  if (!readClaim || position + length > file.size) return undefined;
  const { read, wasWrittenAt } = file.open(mark);
  const inPlace = wasWrittenAt(position);
  return file.tolerate(() => {
    try {
      const { offsets, ...claim } = readClaim(read(), length, inPlace);
      const offset = offsets.find(wasWrittenAt);
      if (offset === undefined) return undefined;
      return { ...claim, kind, offset, length, shift: position - offset };
    } catch (error) {
      // Without a digest that matches, this may be any bytes that look like a mark.
      if (inPlace) throw error;
      return undefined;
    }
  });
}

/** Those that are not taken for parts of an archive stored inside this one, most trusted first. */
export function findLandmarks(file: FrameFile): Landmark[] {
  const marks = file.marks();
  const isMagic = (position: number): boolean => file.read(position, MAGIC.length).equals(MAGIC);
  const isSecondHeader = (position: number): boolean =>
    position > 0 && isMagic(position) && (isMagic(0) || position > (marks[0]?.position ?? 0));

  const lastFirst = marks.flatMap((mark) => readLandmark(file, mark) ?? []).reverse();
  const last = marks.at(-1);
  const endsTheFile = (shift: number): boolean =>
    !!last &&
    last.position + last.length === file.size &&
    file.open(last).wasWrittenAt(last.position - shift);
  const isAnchored = ({ shift }: Landmark): boolean =>
    shift <= 0 || (shift < HEADER_BYTES && !isMagic(shift)) || endsTheFile(shift);
  if (!isMagic(0) && !lastFirst.some(isAnchored)) return [];

  const trusted = lastFirst.filter(({ shift }) => shift === 0);
  for (const moved of lastFirst.filter(({ shift }) => shift !== 0)) {
    const { offset, shift } = moved;
    const isTaken = ({ from, to, roots }: Landmark): boolean =>
      from <= offset && offset < to && !roots.has(offset);
    if (!isSecondHeader(shift) && !trusted.some(isTaken)) trusted.push(moved);
  }
  return trusted;
}
