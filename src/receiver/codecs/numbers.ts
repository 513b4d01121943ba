// docs/format/numbers.md
import { Reader, bitLength, times, unzigzagBig } from '../readers.js';
import { item, must } from '../refusal.js';
import { NOTHING, type Step } from './step.js';
import { unzstd } from './zstd.js';

const MAX_STREAM_BYTES = 2 ** 26;
const BIG_ENDIAN = 0x40;
const SLOTS = 65_536;

interface Streams {
  maps: Reader;
  remainders: Reader;
}

/** Gives the words of one group after another's, from their integers. */
type Form = (integers: number[]) => bigint[];

function wideIntegers({ maps, remainders }: Streams): Form {
  return (integers) => {
    const [origin, step, planeCount] = [maps.bigBits(64), maps.bigBits(64), maps.byte()];
    must(planeCount <= 4, 'a remainder is too long');
    const planes = times(planeCount, () => remainders.bytes(integers.length));
    return integers.map((integer, at) => {
      const remainder = planes.reduceRight((high, plane) => 256 * high + item(plane, at), 0);
      return origin + step * BigInt(integer) + BigInt(remainder);
    });
  };
}

function halves({ maps }: Streams): Form {
  const map = maps.byte();
  must(map <= 1, 'there is no such map of half-precision floats');
  const wordOf = (integer: number): number => {
    if (map === 0) return integer < 0 ? integer ^ 0x7fff : integer;
    if (integer === 0) return 0;
    const top = bitLength(Math.abs(integer)) - 1;
    const mantissa = Math.floor(Math.abs(integer) * 2 ** (10 - top)) % 1024;
    return (integer < 0 ? 0x8000 : 0) + (top + 15) * 1024 + mantissa;
  };
  return (integers) => integers.map((integer) => BigInt(wordOf(integer)));
}

function wideVarint(reader: Reader): bigint {
  let value = 0n;
  for (let shift = 0n; ; shift += 7n) {
    value += BigInt(reader.bits(7)) << shift;
    must(shift < 64n && value < 2n ** 64n, 'a number is too long');
    if (reader.bits(1) === 0) return value;
  }
}

function readFormula(maps: Reader): { fields: number[]; valueOf(count: number): number } {
  const flags = maps.byte();
  const numbers = times(4, () => maps.bytes(8).readDoubleLE());
  const [shift = 0, gain = 0, offset = 0, scale = 0] = numbers;
  must(
    flags < 8 && numbers.every(Number.isFinite) && gain !== 0 && scale !== 0,
    'a formula is malformed',
  );
  const roundedIf = (flag: number, value: number): number =>
    flags & flag ? Math.fround(value) : value;
  return {
    fields: [flags, ...numbers],
    valueOf(count) {
      const product = flags & 1 ? (count + shift) / gain : (count + shift) * gain;
      return roundedIf(4, (roundedIf(2, product) + offset) * scale);
    },
  };
}

function scaledFloats({ maps, remainders }: Streams, width: number): Form {
  const sign = 1n << BigInt(width - 1);
  const ordered = (word: bigint): bigint => (word & sign ? word ^ (sign - 1n) : word);
  const scratch = Buffer.alloc(8);
  const known = new Map<number, { count: number; word: bigint }>();
  let before: number[] = [];
  return (integers) => {
    const { fields, valueOf } = readFormula(maps);
    if (fields.some((field, at) => field !== before[at])) known.clear();
    before = fields;
    const exceptions = new Map<number, bigint>();
    for (let [left, at] = [maps.varint(), -1]; left > 0; left--) {
      at += 1 + maps.varint();
      must(at < integers.length, 'an exception lies beyond its group');
      exceptions.set(at, maps.bigBits(width));
    }
    const wordOf = (count: number): bigint => {
      const slot = known.get(count & (SLOTS - 1));
      if (slot?.count === count) return slot.word;
      if (width === 32) scratch.writeFloatLE(valueOf(count));
      else scratch.writeDoubleLE(valueOf(count));
      const moved = ordered(scratch.readBigUInt64LE()) + unzigzagBig(wideVarint(remainders));
      const word = ordered(BigInt.asUintN(width, moved));
      known.set(count & (SLOTS - 1), { count, word });
      return word;
    };
    return integers.map((count, at) => exceptions.get(at) ?? wordOf(count));
  };
}

const FORMS = new Map<number, (streams: Streams, width: number) => Form>([
  [0x08, wideIntegers],
  [0x18, wideIntegers],
  [0x22, halves],
  [0x24, scaledFloats],
  [0x28, scaledFloats],
]);

export function numbers({ body, inputs, size }: Step): Buffer {
  const head = new Reader(body);
  const [type, run, groups, mapsBytes] = [head.byte(), head.bits(32), head.bits(32), head.bits(32)];
  const open = (frame: Buffer): Reader =>
    new Reader(frame.length > 0 ? unzstd(frame, MAX_STREAM_BYTES) : NOTHING);
  const streams = {
    maps: open(head.bytes(mapsBytes)),
    remainders: open(body.subarray(13 + mapsBytes)),
  };
  const bytes = type & 15;
  const form = FORMS.get(type & ~BIG_ENDIAN)?.(streams, 8 * bytes);
  must(form, 'there is no such sample type');

  const [integers, integerBytes, count] = [item(inputs, 0), bytes === 2 ? 2 : 4, size / bytes];
  must(
    Number.isInteger(count) && integers.length === count * integerBytes,
    'the integers do not match the samples',
  );
  must(run > 0 && groups > 0 && run * groups <= count, 'the groups do not fit the samples');
  const output = Buffer.alloc(size);
  const word = Buffer.alloc(8);
  for (let group = 0; group < groups; group++) {
    const places: number[] = [];
    for (let start = group * run; start < count; start += run * groups)
      for (let place = start; place < Math.min(start + run, count); place++) places.push(place);
    const words = form(
      places.map((place) => integers.readIntLE(place * integerBytes, integerBytes)),
    );
    places.forEach((place, at) => {
      word.writeBigUInt64LE(BigInt.asUintN(64, item(words, at)));
      const own = word.subarray(0, bytes);
      (type & BIG_ENDIAN ? own.reverse() : own).copy(output, place * bytes);
    });
  }
  streams.maps.finish();
  streams.remainders.finish();
  return output;
}
