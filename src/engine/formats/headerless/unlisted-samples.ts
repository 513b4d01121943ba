// Samples in a file of a known format that its header does not describe, or that follow one that is broken.
import { partitionFile, shifted } from '../../layout/blocks.js';
import { inPlaceOf, rangeOf, type Probe } from '../../layout/byte-source.js';
import type { Recognition } from '../recognition.js';
import { guessAlone, hasTextMiddle } from './headerless.js';
import { readLayout } from './read-layout.js';

const LEAST_BYTES = 64 * 1024;
/** A shorter gap is likely to be a header, which does best beside those of other files. */
const LEAST_SHARE = 1 / 3;
const GUESSED = 'The layout of samples that its header does not describe was guessed.';

/** Adds what the guess finds in the longest range that has no shape. */
export function withUnlistedSamples(probe: Probe, found: Recognition): Recognition {
  const { reason, regions, series, layout, hasMembers } = found;
  if (probe.size < LEAST_BYTES || (series ?? layout ?? hasMembers)) return found;
  const least = Math.max(LEAST_BYTES, LEAST_SHARE * probe.size);
  const gap = partitionFile(regions, probe.size).find(
    ({ length, shape }) => shape.kind === 'bytes' && length >= least,
  );
  const rest = gap && inPlaceOf(probe, rangeOf(probe, gap.offset, gap.length));
  const guessed = rest && !hasTextMiddle(rest) && guessAlone(rest);
  if (!guessed) return found;
  const added = shifted(readLayout(rest, guessed).regions ?? [], gap.offset);
  return {
    ...found,
    regions: [...regions, ...added].sort((a, b) => a.offset - b.offset),
    reason: [reason, GUESSED].filter(Boolean).join(' '),
  };
}
