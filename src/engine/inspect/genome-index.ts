import { asBuffer } from '../archive/frame.js';
import { grammarAddon } from '../codecs/grammar/native.js';
import type { ByteSource } from '../layout/byte-source.js';

const CHUNK_BYTES = 1024 * 1024;
/** The rest of a longer header is not kept. */
const HEADER_BYTES = 4096;
const HEADER_MARK = 0x3e;
const LINE_ENDS = [0x0a, 0x0d];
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
  return byte !== undefined && LINE_ENDS.includes(byte);
}

/** Where a FASTA file's records lie. Lines may be uneven, and may end in any way. */
export class GenomeIndex {
  private readonly indexed: IndexedRecord[] = [];
  /** The header being read, while a chunk ends inside it. */
  private header?: Buffer;
  private atLineStart = true;

  /** Reads all of `source`. Any source whose lines lie the same way can then be read through it. */
  constructor(source: ByteSource) {
    const hasMark = BYTE_ORDER_MARK.equals(source.read(0, BYTE_ORDER_MARK.length));
    for (let at = hasMark ? BYTE_ORDER_MARK.length : 0; at < source.size; at += CHUNK_BYTES) {
      this.scan(asBuffer(source.read(at, CHUNK_BYTES)), at);
    }
    this.endHeader();
  }

  get records(): GenomeRecord[] {
    return this.indexed.map(({ name, header, length }) => ({ name, header, length }));
  }

  /** The residues of a region, in pieces. */
  *residues(source: ByteSource, { record, start, end }: GenomeRegion): Generator<string> {
    const { spans = [], length = 0 } = this.indexed[record] ?? {};
    for (const [index, { offset, bytes, position }] of spans.entries()) {
      if (position >= end) return;
      if ((spans[index + 1]?.position ?? length) <= start) continue;
      const lines = asBuffer(source.read(offset, bytes)).toString('latin1');
      yield lines.replace(NOT_RESIDUES, '').slice(Math.max(0, start - position), end - position);
    }
  }

  /** The residue at a byte of the file, or the next one. Null in a header, or before the first. */
  placeOf(source: ByteSource, offset: number): GenomePlace | null {
    for (const [record, { spans }] of this.indexed.entries()) {
      const span = spans.find((one) => one.offset <= offset && offset < one.offset + one.bytes);
      if (!span) continue;
      const before = grammarAddon().countVisible(source.read(span.offset, offset - span.offset));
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
    this.atLineStart = isLineEnd(chunk.at(-1));
  }

  private scanHeader(chunk: Buffer, start: number, before: Buffer): number {
    let end = start;
    while (end < chunk.length && !isLineEnd(chunk[end])) end++;
    const length = Math.min(before.length + end - start, HEADER_BYTES);
    this.header = Buffer.concat([before, chunk.subarray(start, end)], length);
    if (end < chunk.length) this.endHeader();
    return end;
  }

  private endHeader(): void {
    if (!this.header) return;
    const header = this.header.toString().trim();
    this.indexed.push({ name: header.split(/[ \t]/, 1).join(), header, length: 0, spans: [] });
    this.header = undefined;
  }

  private scanLines(chunk: Buffer, start: number, offset: number): number {
    let mark = chunk.indexOf(HEADER_MARK, start);
    while (mark >= 0 && !(mark === 0 ? this.atLineStart : isLineEnd(chunk[mark - 1]))) {
      mark = chunk.indexOf(HEADER_MARK, mark + 1);
    }
    const end = mark < 0 ? chunk.length : mark;
    const record = this.indexed.at(-1);
    if (record && end > start) {
      record.spans.push({ offset: offset + start, bytes: end - start, position: record.length });
      record.length += grammarAddon().countVisible(chunk.subarray(start, end));
    }
    if (mark >= 0) this.header = Buffer.alloc(0);
    return end + 1;
  }
}
