// Chooses a sample type, and a count of interleaved channels or a picture's size.
import type { ByteSource } from '../../layout/byte-source.js';
import { evenChannels } from '../recording.js';
import { Contest } from './contest.js';
import { MANY_CHANNELS, centreOf, channelCounts, type Look, type Typing } from './first-look.js';
import { imageLayouts } from './images.js';
import { plainLayout, widthOf, type SampleLayout } from './sample-layout.js';

/** Bits a sample. A count must save this over each of its divisors. */
const LEAST_GAIN = 0.15;
/** Neighbouring channels may be more alike than a channel's samples, so a count may cost this much more than the best. */
const MOST_LOSS = 1.5;
const MOST_COUNTS = 3;

/** The counts that are worth coding, the likeliest first. */
export function likelyCounts(look: Look, typing: Omit<Typing, 'bits'>): number[] {
  const all = channelCounts(look, typing);
  const least = Math.min(...all.map(({ bits }) => bits));
  const isMultiple = (one: (typeof all)[number]): boolean =>
    all.some(
      ({ count, bits }) =>
        count > 1 && count < one.count && one.count % count === 0 && bits < one.bits + LEAST_GAIN,
    );
  const cheapest = all.find(({ bits }) => bits === least)?.count ?? 1;
  const mayBe = ({ count, bits }: (typeof all)[number]): boolean =>
    bits <= least + MOST_LOSS || (count > 1 && cheapest % count === 0);
  return all
    .filter((one) => mayBe(one) && !isMultiple(one))
    .sort((a, b) => a.bits - b.bits)
    .slice(0, MOST_COUNTS)
    .map(({ count }) => count);
}

function layoutOf({ sample, phase }: Typing, channels: number): SampleLayout {
  return plainLayout(evenChannels(sample, channels), phase);
}

function channelsOf({ shape }: SampleLayout): number {
  return shape.kind === 'recording' ? shape.channels.length : 1;
}

/** A file that is just one square picture, as slices often are, needs no contest. */
function onlySquare(source: ByteSource, look: Look): SampleLayout | undefined {
  const [typing] = look.typings;
  const side = Math.sqrt(source.size / widthOf(typing.sample));
  if (!Number.isInteger(side) || typing.phase > 0) return undefined;
  return imageLayouts(source, look, typing, 1)
    .map(({ layout }) => layout)
    .find(({ shape }) => shape.kind === 'volume' && shape.columns === side);
}

/** The contest among layouts with no stamps and no runs. */
export function contestOfPlain(source: ByteSource, look: Look): Contest {
  const square = onlySquare(source, look);
  if (square) return new Contest(source, centreOf(look), square);
  const entries = look.typings.map((typing) => {
    const counts = likelyCounts(look, typing);
    return { typing, counts, layout: layoutOf(typing, counts[0] ?? 1) };
  });
  const [first, ...others] = entries as [(typeof entries)[number], ...typeof entries];
  const contest = new Contest(source, centreOf(look), first.layout);
  // Many channels take long to code, and leave little doubt of their type.
  const isFloat = ({ typing }: typeof first): boolean => typing.sample.encoding === 'float';
  const rivals = others.filter(
    (one) => channelsOf(one.layout) <= MANY_CHANNELS || isFloat(one) !== isFloat(first),
  );
  // A header is far more often a whole number of samples long than not.
  for (const { layout } of rivals)
    contest.enter(layout, layout.offset < contest.best.offset ? -0.002 : undefined);

  const { typing, counts } = entries.find(({ layout }) => layout === contest.best) ?? first;
  for (const count of counts.slice(1))
    contest.enter(layoutOf(typing, count), count < channelsOf(contest.best) ? -0.005 : undefined);

  const channels = channelsOf(contest.best);
  const mayBeColour = counts.filter((count) => (count === 3 || count === 4) && count <= channels);
  for (const components of new Set([1, ...mayBeColour])) {
    for (const { layout, bonus } of imageLayouts(source, look, typing, components)) {
      const isWidth =
        contest.best.shape.kind === 'volume' && contest.best.shape.components === components;
      contest.enter(layout, bonus > 0 && isWidth ? -bonus : undefined);
    }
  }
  return contest;
}

/** The bytes in one sample of each channel, or in one row. */
export function frameBytesOf({ shape }: SampleLayout): number {
  const samples =
    shape.kind === 'volume' ? shape.columns * shape.components : shape.channels.length;
  return samples * widthOf(shape.sample);
}
