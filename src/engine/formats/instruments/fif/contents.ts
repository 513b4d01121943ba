// One walk over a FIF file's tags, which finds its samples and what describes them.
import type { ByteSource } from '../../../layout/byte-source.js';
import { MAX_CHANNELS } from '../../recording.js';
import { MAX_SEGMENTS, TOO_MANY_SEGMENTS, joinsSeries } from '../segments.js';
import { parseChannel, type FifChannel } from './channels.js';
import { Kind, isArray, numberIn, tagsOf, type Tag } from './tags.js';

const Block = { measurementInfo: 101, evoked: 104, channelInfo: 113 } as const;
/** A model for less, such as a projection or a compensation, would cost more than it saves. */
const LEAST_ARRAY_BYTES = 64 * 1024;
const MAX_PARTS = 1024;
const MAX_TAGS = 2 * MAX_SEGMENTS;

export interface Measurement {
  channelCount: number;
  rate: number;
  channels: FifChannel[];
  /** In seconds since 1970. */
  date: number;
}

/** The tags of one block that hold samples, and the skips among them. */
export interface Part {
  measurement: Measurement;
  isRaw: boolean;
  firstSample: number;
  tags: Tag[];
}

export interface Contents {
  parts: Part[];
  /** Large arrays that are no recordings, such as covariances and forward solutions. */
  arrays: Tag[];
  /** Why the walk did not reach the end. */
  reason?: string;
}

interface OpenBlock {
  kind: number;
  firstSample: number;
  part?: Part;
  /** An average may have a rate and channels of its own. */
  own?: Measurement;
}

class Walk implements Contents {
  readonly parts: Part[] = [];
  readonly arrays: Tag[] = [];
  private readonly blocks: OpenBlock[] = [];
  private block: OpenBlock = { kind: 0, firstSample: 0 };
  private measurement: Measurement = { channelCount: NaN, rate: NaN, channels: [], date: NaN };
  private longNames = 0;

  /** Whether a tag is just one more buffer like the last. */
  absorbs(tag: Tag): boolean {
    const { tags = [] } = this.block.part ?? {};
    const last = tags.at(-1);
    const isLike = tag.kind === Kind.buffer && last?.kind === tag.kind && last.type === tag.type;
    return isLike && joinsSeries(last, tag, tags.length);
  }

  visit(tag: Tag): void {
    switch (tag.kind) {
      case Kind.blockStart:
        return this.enter(numberIn(tag));
      case Kind.blockEnd:
        this.block = this.blocks.pop() ?? this.block;
        return;
      case Kind.firstSample:
        this.block.firstSample = numberIn(tag);
        return;
      case Kind.buffer:
      case Kind.skip:
      case Kind.skipSamples:
      case Kind.epoch:
        return this.addSamples(tag);
      default:
        if (isArray(tag) && tag.length >= LEAST_ARRAY_BYTES) this.arrays.push(tag);
        else this.describe(tag);
    }
  }

  private enter(kind: number): void {
    this.blocks.push(this.block);
    if (kind === Block.measurementInfo) {
      this.measurement = { channelCount: NaN, rate: NaN, channels: [], date: NaN };
      this.longNames = 0;
    }
    const own = kind === Block.evoked ? { ...this.measurement, channels: [] } : this.block.own;
    this.block = { kind, firstSample: 0, own };
  }

  /** Other blocks, such as the one for head position, have a rate and a channel count too. */
  private describe(tag: Tag): void {
    const { kind, own } = this.block;
    if (kind === Block.channelInfo && tag.kind === Kind.longName) {
      const channel = this.measurement.channels[this.longNames++];
      if (channel) channel.name = tag.value().toString() || channel.name;
    }
    if (kind !== Block.measurementInfo && kind !== Block.evoked) return;
    const measurement = own ?? this.measurement;
    if (tag.kind === Kind.channelCount) measurement.channelCount = numberIn(tag);
    if (tag.kind === Kind.rate) measurement.rate = numberIn(tag);
    if (tag.kind === Kind.date) {
      const value = tag.value();
      // Seconds and microseconds. The latter are out of range where the date is withheld.
      const fraction = value.length === 8 ? value.readUInt32BE(4) / 1e6 : NaN;
      measurement.date = fraction < 1 ? numberIn(tag) + fraction : NaN;
    }
    if (tag.kind === Kind.channel && measurement.channels.length < MAX_CHANNELS)
      measurement.channels.push(parseChannel(tag.value()));
  }

  private addSamples(tag: Tag): void {
    const { block } = this;
    if (!block.part && this.parts.length < MAX_PARTS) {
      const { channels } = block.own?.channels.length ? block.own : this.measurement;
      const measurement = { ...(block.own ?? this.measurement), channels };
      measurement.channelCount ||= channels.length;
      const { firstSample } = block;
      block.part = { measurement, isRaw: tag.kind !== Kind.epoch, firstSample, tags: [] };
      this.parts.push(block.part);
    }
    block.part?.tags.push(tag);
  }
}

export function contentsOf(source: ByteSource): Contents {
  const walk = new Walk();
  let visited = 0;
  for (const tag of tagsOf(source)) {
    if (tag.offset + tag.length <= source.size && walk.absorbs(tag)) continue;
    if (visited++ === MAX_TAGS)
      return { parts: walk.parts, arrays: walk.arrays, reason: TOO_MANY_SEGMENTS };
    walk.visit(tag);
  }
  return walk;
}
