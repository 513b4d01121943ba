// Epochs and averages, which hold one channel's samples after another's.
import { product } from '../../../layout/box.js';
import type { ByteSource } from '../../../layout/byte-source.js';
import { chunkRegions } from '../../../layout/chunk-regions.js';
import { unitBytes, type Region } from '../../../layout/shape.js';
import { Unreadable, bounded, readBuffer } from '../../reading.js';
import { evenChannels } from '../../recording.js';
import type { ChannelFacts } from '../../recording-facts.js';
import type { View } from '../coded-as.js';
import { viewSegments, wholeRecords } from '../segments.js';
import { channelFacts } from './channels.js';
import type { Part } from './contents.js';
import { UNKNOWN_TYPE } from './raw.js';
import { Kind, OLD_PACK, isMatrix, matrixSizes, numbersOf, type Tag } from './tags.js';

const OLD_PACK_HEAD_BYTES = 8;
const COMPLEX = 'Its values are complex numbers.';

function factsOf(
  source: ByteSource,
  { measurement }: Part,
  tags: Tag[],
  count: number,
): ChannelFacts[] {
  return Array.from({ length: count }, (_, at) => {
    const [channel, tag] = [measurement.channels[at], tags[at]];
    const pack =
      tag?.type === OLD_PACK ? readBuffer(source, tag.offset, OLD_PACK_HEAD_BYTES) : undefined;
    return pack?.length === OLD_PACK_HEAD_BYTES
      ? channelFacts(channel, at, pack.readFloatBE(4), pack.readFloatBE(0))
      : channelFacts(channel, at);
  });
}

/** MNE writes one matrix, of channels and times or of epochs too. Neuromag writes a tag for each channel. */
export function readEpochs(source: ByteSource, part: Part): [Region[], View] {
  const tags = part.tags.filter(({ kind }) => kind === Kind.epoch);
  const first = tags[0] as Tag;
  const { sample, components = 1 } = numbersOf(first) ?? {};
  if (!sample) throw new Unreadable(UNKNOWN_TYPE);
  const elementBytes = sample.bits / 8;
  const headBytes = first.type === OLD_PACK ? OLD_PACK_HEAD_BYTES : 0;
  const rows = tags.filter(({ type, length }) => type === first.type && length === first.length);
  const sizes = isMatrix(first)
    ? matrixSizes(source, first)
    : [rows.length, Math.floor((first.length - headBytes) / elementBytes / components)];
  if (!sizes)
    throw new Unreadable('The sizes that should follow its epochs are cut off or malformed.');
  const [times = 0, count = 1] = sizes.toReversed();
  const samples = bounded('count of samples in an epoch', times * components, 1);
  const shape = evenChannels(sample, count, samples);

  const bytes = Math.min(first.length, product(sizes) * components * elementBytes);
  const segments = isMatrix(first)
    ? [wholeRecords({ offset: first.offset, length: bytes }, unitBytes(shape), source.size)]
    : rows.map(({ offset }) =>
        wholeRecords(
          { offset: offset + headBytes, length: samples * elementBytes },
          1,
          source.size,
        ),
      );
  const view = viewSegments(source, segments, {
    shape,
    recordSeconds: samples / part.measurement.rate / components,
    facts: () => ({ channels: factsOf(source, part, rows, count) }),
  });
  const array = {
    ...{ sample, elementBytes, role: 'time-last' as const, sizes: [count, samples] },
    chunking: { sizes: [1, samples], filters: [] },
  };
  const chunks = segments.map((segment, index) => ({ ...segment, index }));
  return [
    isMatrix(first)
      ? segments.map((segment) => ({ ...segment, shape }))
      : chunkRegions([{ array, chunks }], source.size),
    components === 1 ? view : { ...view, facts: undefined, unviewable: COMPLEX },
  ];
}
