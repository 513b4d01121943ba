import { asBuffer } from '../archive/frame.js';
import { grammarAddon } from '../codecs/grammar/native.js';
import type { ByteSource } from '../layout/byte-source.js';

const CHUNK_BYTES = 128 * 1024;
/** The rest of a longer header is not kept. */
const HEADER_BYTES = 4096;
const HEADER_MARK = 0x3e;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');
const NOT_RESIDUES = /[^!-~]+/g;

export interface GenomeRecord {
  /** The header's first word. */
  name: string;
  header: string;
  /** Its residues: the visible ASCII characters of its lines. */
  length: number;
}

/** The residues of a record from `start` up to `end`, counted from 0. */
export interface GenomeRegion {
  record: number;
  start: number;
  end: number;
}

export interface GenomePlace {
  record: number;
  position: number;
}

/** Some of a record's lines, no longer than a chunk. */
interface Span {
  offset: number;
  bytes: number;
  /** The record's residues before it. */
  position: number;
}

interface IndexedRecord extends GenomeRecord {
  spans: Span[];
}

function isLineEnd(byte: number | undefined): boolean {
  return byte === LINE_FEED || byte === CARRIAGE_RETURN;
}

/** A stand-in for a file that is cheaper to read. Its lines lie the same way. */
export interface Outline {
  source: ByteSource;
  /** The sizes of the parts that were coded apart. */
  parts: number[];
}

/** A header that is being read. */
interface OpenHeader {
  offset: number;
  bytes: Buffer;
  /** An outline holds a header's own text only if it follows a line feed, and lies in one part. */
  isInOutline: boolean;
}

/** Where a FASTA file's records lie. Lines may be uneven, and may end in any way. */
export class GenomeIndex {
  private readonly indexed: IndexedRecord[] = [];
  private header?: OpenHeader;
  private lastByte = LINE_FEED;

  /** Reads all of the outline. */
  constructor(
    private readonly file: ByteSource,
    { source, parts }: Outline = { source: file, parts: [file.size] },
  ) {
    let at = 0;
    if (BYTE_ORDER_MARK.equals(source.read(0, BYTE_ORDER_MARK.length))) {
      at = BYTE_ORDER_MARK.length;
      this.lastByte = CARRIAGE_RETURN;
    }
    let end = 0;
    for (const part of parts) {
      if (this.header) this.header.isInOutline = false;
      for (end += part; at < end; at = Math.min(at + CHUNK_BYTES, end)) {
        this.scan(asBuffer(source.read(at, Math.min(CHUNK_BYTES, end - at))), at);
      }
    }
    if (this.header) this.endHeader(this.header);
  }

  get records(): GenomeRecord[] {
    return this.indexed.map(({ name, header, length }) => ({ name, header, length }));
  }

  /** The residues of a region, in pieces. Another source must have the same lines. */
  *residues({ record, start, end }: GenomeRegion, source = this.file): Generator<string> {
    const { spans = [], length = 0 } = this.indexed[record] ?? {};
    for (const [index, { offset, bytes, position }] of spans.entries()) {
      if (position >= end) return;
      if ((spans[index + 1]?.position ?? length) <= start) continue;
      const lines = asBuffer(source.read(offset, bytes)).toString('latin1');
      yield lines.replace(NOT_RESIDUES, '').slice(Math.max(0, start - position), end - position);
    }
  }

  /** The residue at a byte of the file, or the next one. Null in a header, or before the first. */
  placeOf(offset: number): GenomePlace | null {
    for (const [record, { spans }] of this.indexed.entries()) {
      const span = spans.find((one) => one.offset <= offset && offset < one.offset + one.bytes);
      if (!span) continue;
      const before = grammarAddon().countVisible(this.file.read(span.offset, offset - span.offset));
      return { record, position: span.position + before };
    }
    return null;
  }

  private scan(chunk: Buffer, offset: number): void {
    for (let at = 0; at < chunk.length;) {
      at = this.header
        ? this.scanHeader(chunk, at, this.header)
        : this.scanLines(chunk, at, offset);
    }
    this.lastByte = chunk.readUInt8(chunk.length - 1);
  }

  private scanHeader(chunk: Buffer, start: number, header: OpenHeader): number {
    let end = start;
    while (end < chunk.length && !isLineEnd(chunk[end])) end++;
    const length = Math.min(header.bytes.length + end - start, HEADER_BYTES);
    header.bytes = Buffer.concat([header.bytes, chunk.subarray(start, end)], length);
    if (end < chunk.length) this.endHeader(header);
    return end;
  }

  private endHeader({ offset, bytes, isInOutline }: OpenHeader): void {
    const header = (
      isInOutline ? bytes : asBuffer(this.file.read(offset, bytes.length))
    ).toString();
    const [name = ''] = header.trim().split(/[ \t]/, 1);
    this.indexed.push({ name, header, length: 0, spans: [] });
    this.header = undefined;
  }

  private scanLines(chunk: Buffer, start: number, offset: number): number {
    const byteBefore = (at: number): number => chunk[at - 1] ?? this.lastByte;
    let mark = chunk.indexOf(HEADER_MARK, start);
    while (mark >= 0 && !isLineEnd(byteBefore(mark))) mark = chunk.indexOf(HEADER_MARK, mark + 1);
    const end = mark < 0 ? chunk.length : mark;
    const record = this.indexed.at(-1);
    if (record && end > start) {
      record.spans.push({ offset: offset + start, bytes: end - start, position: record.length });
      record.length += grammarAddon().countVisible(chunk.subarray(start, end));
    }
    if (mark >= 0) {
      const isInOutline = byteBefore(mark) === LINE_FEED;
      this.header = { offset: offset + mark + 1, bytes: Buffer.alloc(0), isInOutline };
    }
    return end + 1;
  }
}
