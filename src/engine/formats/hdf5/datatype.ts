import type { TypedField } from '../../layout/array.js';
import { product } from '../../layout/box.js';
import { recordType } from '../../layout/records.js';
import type { SampleType } from '../../layout/shape.js';
import { sampleType } from '../reading.js';
import { bytesToHold, check, paddedTo8, type Cursor } from './cursor.js';

const Class = {
  integer: 0,
  float: 1,
  string: 3,
  bitField: 4,
  opaque: 5,
  compound: 6,
  reference: 7,
  enumeration: 8,
  variable: 9,
  array: 10,
  complex: 11,
} as const;

const [BIG_ENDIAN, SIGNED, VAX_ORDER] = [0x01, 0x08, 0x40];
const VARIABLE_STRING = 1;
const MAX_NESTING = 16;
const LONG_TYPE_BYTES = 256;
const SAMPLE_BITS: Partial<Record<number, SampleType['bits']>> = {
  1: 8,
  2: 16,
  3: 24,
  4: 32,
  8: 64,
};

export interface Datatype {
  elementBytes: number;
  /** Of an element, or of each of its equal parts. */
  sample?: SampleType;
  /** Of a compound whose members differ in type. */
  fields?: TypedField[];
  /** What else an element may be that a convention or a viewer must know of. */
  holds?: 'text' | 'variable text' | 'reference';
}

interface Member extends TypedField {
  offset: number;
}

/** A shared datatype may be long, and be used by every dataset. */
const known = new WeakMap<Buffer, Datatype>();

export function datatypeIn(message: Cursor): Datatype {
  const type = known.get(message.bytes) ?? readType(message, 0);
  if (message.at > LONG_TYPE_BYTES) known.set(message.bytes, type);
  return type;
}

function readType(fields: Cursor, nesting: number): Datatype {
  const [first, flags, elementBytes] = [fields.uint(1), fields.uint(3), fields.uint(4)];
  check(elementBytes > 0);
  const version = first >> 4;
  const part = (): Datatype => {
    check(nesting < MAX_NESTING);
    return readType(fields, nesting + 1);
  };
  const madeOf = (sample: SampleType | undefined, partsBytes: number): Datatype =>
    sample && partsBytes === elementBytes ? { elementBytes, sample } : { elementBytes };
  const numberOf = (encoding: SampleType['encoding']): Datatype => {
    const bits = SAMPLE_BITS[elementBytes];
    return madeOf(bits && sampleType(encoding, bits, (flags & BIG_ENDIAN) > 0), elementBytes);
  };

  switch (first & 15) {
    case Class.integer:
      fields.skip(4);
      return numberOf(flags & SIGNED ? 'signed' : 'unsigned');
    case Class.bitField:
      fields.skip(4);
      return numberOf('unsigned');
    case Class.float:
      fields.skip(12);
      if (flags & VAX_ORDER) return { elementBytes };
      return elementBytes % 2 === 1 ? { elementBytes } : numberOf('float');
    case Class.string:
      return { elementBytes, holds: 'text' };
    case Class.reference:
      return (flags & 15) === 0 ? { elementBytes, holds: 'reference' } : { elementBytes };
    case Class.variable:
      part();
      return (flags & 15) === VARIABLE_STRING
        ? { elementBytes, holds: 'variable text' }
        : { elementBytes };
    case Class.enumeration: {
      const base = part();
      const members = flags & 0xffff;
      for (let member = 0; member < members; member++) skipName(fields, version);
      fields.skip(members * base.elementBytes);
      return madeOf(base.sample, base.elementBytes);
    }
    case Class.array: {
      const rank = fields.uint(1);
      const count = product(fields.skip(version < 3 ? 3 : 0).uints(rank, 4));
      fields.skip(version < 3 ? 4 * rank : 0);
      const base = part();
      return madeOf(base.sample, count * base.elementBytes);
    }
    case Class.complex: {
      const base = part();
      return madeOf(base.sample, 2 * base.elementBytes);
    }
    case Class.compound: {
      const members: Member[] = [];
      for (let left = flags & 0xffff; left > 0; left--) {
        skipName(fields, version);
        const offset = fields.uint(version < 3 ? 4 : bytesToHold(elementBytes));
        const count = version === 1 ? oldMemberCount(fields) : 1;
        const { elementBytes: bytes, sample } = part();
        members.push({ offset, bytes: count * bytes, sample });
      }
      return recordType(elementBytes, withPadding(members, elementBytes));
    }
    case Class.opaque:
      fields.skip(flags & 0xff);
      return { elementBytes };
    default:
      return { elementBytes };
  }
}

function skipName(fields: Cursor, version: number): void {
  const length = fields.bytes.indexOf(0, fields.at) + 1 - fields.at;
  check(length > 0);
  fields.skip(version < 3 ? paddedTo8(length) : length);
}

/** Before there were array types, a compound's member could have up to four axes. */
function oldMemberCount(fields: Cursor): number {
  const rank = fields.uint(1);
  return product(fields.skip(11).uints(4, 4).slice(0, rank));
}

/** The members in their order, and the bytes between them. */
function withPadding(members: Member[], elementBytes: number): TypedField[] {
  let end = 0;
  return [...members.sort((a, b) => a.offset - b.offset), { offset: elementBytes, bytes: 0 }]
    .flatMap(({ offset, ...field }) => {
      const gap = { bytes: offset - end };
      end = offset + field.bytes;
      return [gap, field];
    })
    .filter(({ bytes }) => bytes > 0);
}
