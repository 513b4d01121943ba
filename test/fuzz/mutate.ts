import { decode, encode } from 'cborg';
import type { Random } from '../../src/engine/samples/random.js';
import { mutate as mutateText } from '../support/mutants.js';
import { unlessThrown, type Input, type Read } from './target.js';

/** Headers and directories lie at the ends of a file. */
const END_BYTES = 256;
const EDGES = [7, 8, 15, 16, 24, 26, 31, 32, 43, 53].flatMap((bits) => [2 ** bits - 1, 2 ** bits]);

function pick<T>(random: Random, items: readonly T[]) {
  return items[random.below(items.length)]!;
}

function numberNear(old: number, random: Random) {
  const step = 1 + random.below(16);
  const others = [old - 1, old + 1, old - step, old + step, 2 * old, Math.floor(old / 2)];
  return pick(random, [0, 1, step, pick(random, EDGES), ...others]);
}

function placeIn({ length }: Buffer, reads: Read[], random: Random) {
  const end = Math.min(length, END_BYTES);
  const [, offset = 0, bytes = length] = pick(random, reads) ?? [];
  const places = [
    random.below(end),
    length - 1 - random.below(end),
    random.below(length),
    offset + random.below(bytes),
    offset + random.below(Math.min(bytes, END_BYTES)),
  ];
  return Math.max(0, Math.min(length - 1, pick(random, places)));
}

function mutateBytes(old: Buffer, reads: Read[], random: Random): Buffer {
  let at = placeIn(old, reads, random);
  if (random.below(2)) while (at < old.length - 1 && [0, 32].includes(old[at]!)) at++;
  const spliced = (removed: number, added: Uint8Array) =>
    Buffer.concat([old.subarray(0, at), added, old.subarray(at + removed)]);
  const overwritten = (bytes: Uint8Array) => spliced(bytes.length, bytes);
  const run = 1 + random.below(2 ** random.below(11));
  const elsewhere = () => old.subarray(placeIn(old, reads, random)).subarray(0, run);

  const changeField = () => {
    const [width, isBigEndian] = [pick(random, [1, 2, 4, 8]), random.below(4) === 0];
    const inOrder = (bytes: Buffer) => (isBigEndian ? bytes.reverse() : bytes);
    const field = Buffer.alloc(8);
    inOrder(Buffer.from(old.subarray(at, at + width))).copy(field);
    const value = numberNear(Number(field.readBigUInt64LE()), random);
    field.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)));
    return overwritten(inOrder(field.subarray(0, width)));
  };
  const changeDigits = () => {
    const { 0: digits = '', index = 0 } =
      /\d{1,15}/.exec(old.toString('latin1', at, at + 99)) ?? {};
    at += index;
    return spliced(digits.length, Buffer.from(String(numberNear(Number(digits), random))));
  };
  const rarely = [
    () => spliced(run, Buffer.of()),
    () => spliced(0, elsewhere()),
    () => old.subarray(0, at),
    () => overwritten(Buffer.alloc(run, pick(random, [0, 0xff]))),
  ];
  return pick(random, [
    changeField,
    changeField,
    changeDigits,
    () => overwritten(Buffer.of((old[at] ?? 0) ^ (1 << random.below(8)))),
    () => overwritten(Buffer.of(random.below(256))),
    () => overwritten(elsewhere()),
    () => spliced(8, mutateText(old.subarray(at, at + 8), random)),
    pick(random, rarely),
  ])();
}

/** Changes one thing, at any depth. */
function mutateValue(value: unknown, random: Random): unknown {
  if (random.below(40) === 0) return pick(random, [null, 0, -1, 0.5, '', true, [], {}]);
  if (typeof value === 'number') return numberNear(value, random);
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'string') return String(mutateBytes(Buffer.from(value), [], random));
  if (value instanceof Uint8Array) return mutateBytes(Buffer.from(value), [], random);
  if (typeof value !== 'object' || value === null) return random.below(3);

  const entries = Object.entries(value);
  const at = random.below(entries.length);
  const [key, item] = entries[at] ?? ['', 0];
  if (random.below(8) > 0) entries[at] = [key, mutateValue(item, random)];
  else
    entries.splice(
      at,
      random.below(2),
      ...(random.below(2) ? [pick(random, entries) ?? [key, item]] : []),
    );
  return Array.isArray(value) ? entries.map(([, one]) => one) : Object.fromEntries(entries);
}

export function mutant(input: Input, reads: Read[], random: Random): Input {
  const parts = { ...input.parts };
  for (let changes = pick(random, [1, 1, 1, 2, 2, 4]); changes > 0; changes--) {
    const name = (random.below(2) && pick(random, reads)?.[0]) || pick(random, Object.keys(parts));
    const old = parts[name]!;
    const asValue =
      name.endsWith('.cbor') &&
      random.below(8) > 0 &&
      unlessThrown(() => Buffer.from(encode(mutateValue(decode(old), random))));
    const own = reads.filter(([part]) => part === name);
    parts[name] = asValue || mutateBytes(old, own, random);
  }
  return { ...input, parts };
}
