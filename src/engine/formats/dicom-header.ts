import dicomParser, { type ByteStream, type DataSet, type Element } from 'dicom-parser';
import type { ByteSource } from '../layout/byte-source.js';
import { readBuffer, Unreadable } from './reading.js';

/** A header is parsed from the file's first bytes, then from ever more of them up to this many. */
const MAX_HEADER_BYTES = 64 * 1024 * 1024;
const GROWTH = 8;

/** A tag, and a length or a value representation and a length. */
const ELEMENT_BYTES = 8;
const META_GROUP = 0x0002;
const TRANSFER_SYNTAX = 'x00020010';
const DEFLATED = '1.2.840.10008.1.2.1.99';
const PIXEL_GROUP = 0x7fe0;
const INTEGER_PIXELS = 'x7fe00010';
const FLOAT_PIXELS = ['x7fe00008', 'x7fe00009'];

export interface DicomHeader {
  /** The elements that precede the pixels. */
  tags: DataSet;
  bigEndian: boolean;
  pixels?: { offset: number; length: number; float: boolean };
}

// The package exports this class, but its typings declare only an interface of that name.
const { DataSet: TagSet } = dicomParser as unknown as {
  DataSet: new (parser: unknown, bytes: Buffer, elements: Record<string, Element>) => DataSet;
};

function hasElement(stream: ByteStream): boolean {
  return stream.position + ELEMENT_BYTES <= stream.byteArray.length;
}

/** Files misstate their transfer syntax or have none, so the first element shows the encoding. */
function encodingAt(bytes: Buffer, position: number): { explicit: boolean; bigEndian: boolean } {
  const explicit = /^[A-Z]{2}$/.test(bytes.toString('latin1', position + 4, position + 6));
  return { explicit, bigEndian: bytes.readUInt16BE(position) < bytes.readUInt16LE(position) };
}

function readElement(stream: ByteStream, explicit: boolean, stopAt?: string): Element {
  return explicit
    ? dicomParser.readDicomElementExplicit(stream, [], stopAt)
    : dicomParser.readDicomElementImplicit(stream, stopAt);
}

/** Reads the file meta group, if there is one, and returns where the data set starts. */
function skipMetaGroup(bytes: Buffer, start: number): number {
  const stream = new dicomParser.ByteStream(dicomParser.littleEndianByteArrayParser, bytes, start);
  const { explicit } = encodingAt(bytes, start);
  while (hasElement(stream) && bytes.readUInt16LE(stream.position) === META_GROUP) {
    const { tag, dataOffset, length } = readElement(stream, explicit);
    if (tag !== TRANSFER_SYNTAX) continue;
    if (dicomParser.readFixedString(bytes, dataOffset, length).trim() === DEFLATED) {
      throw new Unreadable('Its data set is already compressed.');
    }
  }
  return stream.position;
}

function parse(bytes: Buffer, start: number): DicomHeader {
  const position = skipMetaGroup(bytes, start);
  const { explicit, bigEndian } = encodingAt(bytes, position);
  const parser = bigEndian
    ? dicomParser.bigEndianByteArrayParser
    : dicomParser.littleEndianByteArrayParser;
  const stream = new dicomParser.ByteStream(parser, bytes, position);
  const tags = new TagSet(parser, bytes, {});
  while (hasElement(stream)) {
    if (parser.readUint16(bytes, stream.position) === PIXEL_GROUP) {
      const tag = dicomParser.readTag(new dicomParser.ByteStream(parser, bytes, stream.position));
      const float = FLOAT_PIXELS.includes(tag);
      if (float || tag === INTEGER_PIXELS) {
        const { dataOffset, length } = readElement(stream, explicit, tag);
        return { tags, bigEndian, pixels: { offset: dataOffset, length, float } };
      }
    }
    const element = readElement(stream, explicit);
    if (stream.position > bytes.length) throw new RangeError('the element is not all there');
    tags.elements[element.tag] = element;
  }
  return { tags, bigEndian };
}

/** Parses the elements from `start` up to the pixels, and reads no more of the file than it must. */
export function readDicomHeader(head: Buffer, source: ByteSource, start: number): DicomHeader {
  const limit = Math.min(source.size, MAX_HEADER_BYTES);
  let bytes = head;
  for (let wanted = head.length; ;) {
    try {
      const header = parse(bytes, start);
      if (header.pixels || wanted >= limit) return header;
    } catch (error) {
      if (error instanceof Unreadable) throw error;
      if (wanted >= limit) throw new Unreadable('An element runs past the end of its header.');
    }
    wanted = Math.min(wanted * GROWTH, limit);
    bytes = readBuffer(source, 0, wanted);
  }
}
