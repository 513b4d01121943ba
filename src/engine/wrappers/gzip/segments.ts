import { crc32 } from 'node:zlib';
import { messageOf } from '../../base/errors.js';
import { KIB } from '../../base/units.js';
import type { ByteSource } from '../../layout/byte-source.js';
import { BrokenWrapping, MAX_SEGMENT_BYTES, type Checkpoint, type Segment } from '../wrapper.js';
import { GZIP_MAGIC, TRAILER_BYTES, headerLength, startsAsGzip, trailerOf } from './member.js';
import { InflateStop, WINDOW_BYTES, deflate, type DeflateRun } from './native.js';

/** A segment ends inside no member shorter than this, so BGZF blocks stay whole. */
const MIN_SPLIT_RUN_BYTES = 128 * KIB;
/** A segment ends inside a block only this far beyond twice its size. Some writers make one block. */
const LONG_BLOCK_BYTES = KIB * KIB;
const MAX_HEADER_BYTES = KIB * KIB;
const MIN_READ_BYTES = 64 * KIB;

interface GzipCheckpoint extends Checkpoint {
  /** Absent between members. */
  member?: OpenMember;
}

interface OpenMember {
  /** The bits of the byte at `fileOffset` that are already read. */
  bit: number;
  inflater: Uint8Array;
  history: Uint8Array;
  crc: number;
  contentBytes: number;
}

/** What a segment holds of one member. The header and trailer are empty where they lie outside. */
export interface Run extends DeflateRun {
  header: Uint8Array;
  trailer: Uint8Array;
}

export interface GzipSegment extends Segment {
  runs: Run[];
}

function isAtEnd(file: ByteSource, point: GzipCheckpoint): boolean {
  return point.fileOffset >= file.size && !point.member;
}

const NOTHING = new Uint8Array();

/** `raw` is one deflate stream with no header and no trailer. */
export type Framing = 'gzip' | 'raw';

function newMember(): OpenMember {
  const inflater = new Uint8Array(deflate().inflateStateBytes());
  return { bit: 0, inflater, history: NOTHING, crc: 0, contentBytes: 0 };
}

class SegmentReader {
  private input: Uint8Array = NOTHING;
  private inputIsAll = false;
  private inputAt = 0;
  private outputAt: number;
  private readonly historyBytes: number;
  private member: OpenMember | undefined;

  constructor(
    private readonly file: ByteSource,
    private readonly from: GzipCheckpoint,
    private readonly buffer: Uint8Array,
    private readonly targetBytes: number,
    private readonly framing: Framing,
  ) {
    this.member = from.member && { ...from.member, inflater: new Uint8Array(from.member.inflater) };
    buffer.set(from.member?.history ?? NOTHING);
    this.outputAt = this.historyBytes = from.member?.history.length ?? 0;
  }

  read(): GzipSegment & { next: GzipCheckpoint } {
    const runs: Run[] = [];
    let inTail = this.from.inTail;
    const isRaw = this.framing === 'raw';
    if (isRaw && !inTail) this.member ??= newMember();
    if (this.member) runs.push(this.readRun(NOTHING, this.member));
    inTail ||= isRaw && !this.member;
    while (!this.member && !inTail && !this.isFull() && this.peek(1).length > 0) {
      if (startsAsGzip(this.peek(GZIP_MAGIC.length))) runs.push(this.readMember());
      else inTail = true;
    }
    const tail = inTail ? this.take(this.targetBytes) : NOTHING;
    const { historyBytes, member } = this;
    return {
      source: this.input.subarray(0, this.inputAt),
      window: this.buffer.subarray(0, this.outputAt),
      historyBytes,
      runs,
      tail,
      next: {
        fileOffset: this.from.fileOffset + this.inputAt,
        contentOffset: this.from.contentOffset + this.outputAt - historyBytes,
        member,
        inTail,
      },
    };
  }

  private isFull(): boolean {
    return Math.max(this.inputAt, this.outputAt - this.historyBytes) >= this.targetBytes;
  }

  /** Up to `length` of the next bytes. */
  private peek(length: number): Uint8Array {
    if (this.inputAt + length > this.input.length && !this.inputIsAll) {
      const { fileOffset } = this.from;
      const wanted = Math.max(this.inputAt + length, 2 * this.input.length, this.targetBytes / 2);
      const left = this.file.size - fileOffset;
      this.input = this.file.read(fileOffset, Math.min(wanted, left));
      this.inputIsAll = wanted >= left;
      if (this.input.length < Math.min(wanted, left)) throw new BrokenWrapping('it ends too soon');
    }
    return this.input.subarray(this.inputAt, this.inputAt + length);
  }

  private take(length: number): Uint8Array {
    const bytes = this.peek(length);
    this.inputAt += bytes.length;
    return bytes;
  }

  private readMember(): Run {
    const length = headerLength(this.peek(KIB)) ?? headerLength(this.peek(MAX_HEADER_BYTES));
    if (length === undefined) throw new BrokenWrapping('a header has no end');
    return this.readRun(this.take(length), newMember());
  }

  private readRun(header: Uint8Array, member: OpenMember): Run {
    const [start, startBit, historyBytes] = [this.inputAt, member.bit, member.history.length];
    const windowStart = this.outputAt - historyBytes;
    const ended = this.inflate(member, windowStart);
    const endBit = (this.inputAt - start) * 8 + member.bit;
    const blocks = this.input.subarray(start, start + Math.ceil(endBit / 8));
    const window = this.buffer.subarray(windowStart, this.outputAt);
    member.crc = crc32(window.subarray(historyBytes), member.crc);
    member.contentBytes += window.length - historyBytes;

    this.member = ended ? undefined : member;
    if (ended) this.inputAt = start + blocks.length;
    else member.history = new Uint8Array(window.subarray(-WINDOW_BYTES));
    const trailer = ended && this.framing === 'gzip' ? this.readTrailer(member) : NOTHING;
    const inflater = start === 0 ? this.from.member?.inflater : undefined;
    return { header, blocks, startBit, endBit, inflater, trailer, window, historyBytes };
  }

  /** Returns whether the member's deflate stream ended. */
  private inflate(member: OpenMember, windowStart: number): boolean {
    const [inputStart, outputStart] = [this.inputAt, this.outputAt];
    this.peek(1);
    for (;;) {
      const stop = this.inflateBlock(member, windowStart);
      if (stop === InflateStop.streamEnd) return true;
      if (stop === InflateStop.blockEnd) {
        const runBytes = Math.max(this.inputAt - inputStart, this.outputAt - outputStart);
        if (this.isFull() && runBytes >= MIN_SPLIT_RUN_BYTES) return false;
      } else if (stop === InflateStop.needsInput && this.input.length < MAX_SEGMENT_BYTES) {
        this.peek(MIN_READ_BYTES);
      } else {
        return false;
      }
    }
  }

  private inflateBlock(member: OpenMember, windowStart: number): InflateStop {
    try {
      const { stop, inputBit, outputAt } = deflate().inflateBlock(
        member.inflater,
        this.input,
        this.inputAt * 8 + member.bit,
        this.inputIsAll,
        this.buffer.subarray(windowStart, 2 * this.targetBytes + LONG_BLOCK_BYTES),
        this.outputAt - windowStart,
      );
      this.inputAt = Math.floor(inputBit / 8);
      member.bit = inputBit % 8;
      this.outputAt = windowStart + outputAt;
      return stop;
    } catch (cause) {
      throw new BrokenWrapping(messageOf(cause), { cause });
    }
  }

  private readTrailer(member: OpenMember): Uint8Array {
    const trailer = this.take(TRAILER_BYTES);
    if (trailer.length < TRAILER_BYTES) throw new BrokenWrapping('it ends too soon');
    if (trailerOf(member.crc, member.contentBytes).equals(trailer)) return trailer;
    throw new BrokenWrapping('its content does not match its own checksum');
  }
}

export function* readSegments(
  file: ByteSource,
  from: Checkpoint,
  targetBytes: number,
  buffer: Uint8Array,
  framing: Framing = 'gzip',
): Generator<GzipSegment, void> {
  for (let point = from; !isAtEnd(file, point);) {
    const segment = new SegmentReader(file, point, buffer, targetBytes, framing).read();
    point = segment.next;
    yield segment;
  }
}
