import { isDeepStrictEqual } from 'node:util';
import { countLeading } from '../base/ranges.js';
import { stackingOf, type VolumeFacts } from '../formats/volume-facts.js';
import { summariseVolume } from '../formats/volume.js';
import { joinedSource, rangeOf } from '../layout/byte-source.js';
import { unitBytes, type Region } from '../layout/shape.js';
import type { Shown } from './shown.js';

type Slice = Shown & { facts: VolumeFacts };

/** The members of a container that are slices of one series with `opened`, as one volume. */
export function stackedSlices(
  opened: Shown,
  neighbours: Iterable<Shown>,
): Partial<Shown> | undefined {
  const { facts, series, regions } = opened;
  const shape = regions[0]?.shape;
  if (facts?.kind !== 'volume' || facts.axes || shape?.kind !== 'volume') return undefined;
  const outlineOf = (all: Region[]): unknown => all.map(({ length, shape }) => [length, shape]);
  const isAlike = (one: Shown): one is Slice =>
    one.series?.key === series?.key &&
    one.facts?.kind === 'volume' &&
    isDeepStrictEqual(outlineOf(one.regions), outlineOf(regions));
  const positionOf = (one: Shown): number => one.series?.position ?? NaN;
  const slices = [...neighbours].filter(isAlike).sort((a, b) => positionOf(a) - positionOf(b));
  if (slices.length < 2) return undefined;

  let size = 0;
  const pieces = slices.flatMap(({ samples, regions: own }) =>
    own.map(({ offset, length }) => ({
      samples,
      offset,
      length,
      start: (size += length) - length,
    })),
  );
  const pieceAt = (index: number): (typeof pieces)[number] =>
    pieces[index] as (typeof pieces)[number];
  const joined = joinedSource(
    pieces.map(({ length }) => length),
    (index) => rangeOf(pieceAt(index).samples, pieceAt(index).offset, pieceAt(index).length),
  );
  const storedAt = (at: number): number => {
    const { samples, offset, start } = pieceAt(countLeading(pieces, (one) => one.start <= at) - 1);
    return samples.storedAt(offset + at - start);
  };
  return {
    summary: summariseVolume(shape, [slices.length], facts.planes),
    samples: { ...joined, storedAt },
    regions: [{ offset: 0, length: size - (size % unitBytes(shape)), shape }],
    facts: {
      ...facts,
      stacking: stackingOf(slices.map(positionOf)),
      picture: (index) => slices[index]?.facts ?? facts,
    },
    series: undefined,
    firstShown: slices.indexOf(opened as Slice),
  };
}
