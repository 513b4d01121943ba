import { asBuffer } from '../base/bytes.js';
import { grammarAddon } from '../codecs/grammar/native.js';
import type { ByteSource } from '../layout/byte-source.js';

const CHUNK_BYTES = 128 * 1024;
/** The rest of a longer header is not kept. */
const HEADER_BYTES = 4096;
const HEADER_MARK = 0x3e;
const COMMENT_MARKS = [0x3b, 0x23];
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');
const NOT_VISIBLE = /[^!-~]+/g;
/** Sequence copied from a database entry has a position at one end of each line. */
const NOT_VISIBLE_OR_DIGITS = /[^!-/:-~]+/g;
const NUMBERED_LINE = /^\s*(\d+[ \t]|[A-Za-z ]+ \d+\s)/;
const FIRST_LINE_BYTES = 160;

export interface GenomeRecord {
  /** The header's first word. */
  name: string;
  header: string;
  /** Its residues: the visible ASCII characters of its lines, without comments or line numbers. */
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
  /** Where its header starts. */
  offset: number;
  spans: Span[];
  isNumbered: boolean;
}

function residuesIn(lines: Uint8Array, { isNumbered }: IndexedRecord): string {
  return asBuffer(lines)
    .toString('latin1')
    .replace(isNumbered ? NOT_VISIBLE_OR_DIGITS : NOT_VISIBLE, '');
}

function countResidues(lines: Uint8Array, record: IndexedRecord): number {
  return record.isNumbered ? residuesIn(lines, record).length : grammarAddon().countVisible(lines);
}

function endOfLine(chunk: Buffer, start: number): number {
  let end = start;
  while (end < chunk.length && chunk[end] !== LINE_FEED && chunk[end] !== CARRIAGE_RETURN) end++;
  return end;
}

/** The bytes from `start` up to the next header or comment. */
function sequenceLines(chunk: Buffer, start: number): Buffer {
  let lines = chunk.subarray(start);
  for (const mark of [HEADER_MARK, ...COMMENT_MARKS]) {
    const at = lines.indexOf(mark);
    if (at >= 0) lines = lines.subarray(0, at);
  }
  return lines;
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

/**
 * Where a FASTA file's records lie. Lines may be uneven, and may end in any way. A header may start
 * in the middle of a line, as it does where files were joined with no line end between them.
 */
export class GenomeIndex {
  private readonly indexed: IndexedRecord[] = [];
  private header?: OpenHeader;
  private isInComment = false;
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
    const found = this.indexed[record];
    if (!found) return;
    for (const [index, { offset, bytes, position }] of found.spans.entries()) {
      if (position >= end) return;
      if ((found.spans[index + 1]?.position ?? found.length) <= start) continue;
      const residues = residuesIn(source.read(offset, bytes), found);
      yield residues.slice(Math.max(0, start - position), end - position);
    }
  }

  /** The byte that holds a residue; past a record's end, the byte after its lines. */
  offsetOf({ record, position }: GenomePlace): number {
    const found = this.indexed[record];
    const span = found?.spans.findLast((one) => one.position <= position);
    if (!found || !span) return found?.offset ?? this.file.size;
    const lines = this.file.read(span.offset, span.bytes);
    let at = 0;
    for (let seen = span.position; at < lines.length; at++) {
      seen += residuesIn(lines.subarray(at, at + 1), found).length;
      if (seen > position) break;
    }
    return span.offset + at;
  }

  private scan(chunk: Buffer, offset: number): void {
    for (let at = 0; at < chunk.length;) {
      if (this.header) at = this.scanHeader(chunk, at, this.header);
      else if (this.isInComment) at = this.skipComment(chunk, at);
      else at = this.scanLines(chunk, at, offset);
    }
    this.lastByte = chunk.readUInt8(chunk.length - 1);
  }

  private skipComment(chunk: Buffer, start: number): number {
    const end = endOfLine(chunk, start);
    this.isInComment = end === chunk.length;
    return end;
  }

  private scanHeader(chunk: Buffer, start: number, header: OpenHeader): number {
    const end = endOfLine(chunk, start);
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
    this.indexed.push({ name, header, length: 0, offset, spans: [], isNumbered: false });
    this.header = undefined;
  }

  private scanLines(chunk: Buffer, start: number, offset: number): number {
    const lines = sequenceLines(chunk, start);
    const end = start + lines.length;
    const record = this.indexed.at(-1);
    if (record && end > start) {
      if (record.length === 0) {
        record.isNumbered = NUMBERED_LINE.test(lines.toString('latin1', 0, FIRST_LINE_BYTES));
      }
      record.spans.push({ offset: offset + start, bytes: end - start, position: record.length });
      record.length += countResidues(lines, record);
    }
    if (chunk[end] === HEADER_MARK) {
      const isInOutline = (chunk[end - 1] ?? this.lastByte) === LINE_FEED;
      this.header = { offset: offset + end + 1, bytes: Buffer.alloc(0), isInOutline };
    } else this.isInComment = end < chunk.length;
    return end + 1;
  }
}
