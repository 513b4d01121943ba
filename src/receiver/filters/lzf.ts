// docs/format/lzf.md
import { Reader } from '../readers.js';
import { item, must } from '../refusal.js';
import type { Rebuild } from './filter.js';

type Token = [length: number, distance: number];

export const lzf: Rebuild = (content, _, recipe, mostBytes) => {
  const corrections = new Reader(recipe);
  const writer = corrections.byte();
  must(writer <= 1, 'a writer of LZF is unknown');
  const table = new Map<number, number>();
  const enter = (at: number): number => {
    if (at + 3 > content.length) return 0;
    const word = content.readUIntBE(at, 3);
    const slot = writer ? ((word >> 8) - 5 * word) & 0xffff : ((word >> 7) - word) & 0x1ffff;
    const earlier = table.get(slot) ?? 0;
    table.set(slot, at);
    return earlier;
  };
  const predict = (at: number): Token => {
    const from = enter(at);
    const most = from > 0 && at - from <= 8192 ? Math.min(264, content.length - at - 2) : 0;
    let length = 0;
    while (length < most && content[from + length] === content[at + length]) length++;
    return length >= 3 ? [length, at - from] : [1, 0];
  };

  const nextCount = (): number => (corrections.atEnd ? Infinity : corrections.varint());
  const stored: number[] = [];
  let [agreed, literals] = [nextCount(), 0];
  for (let at = 0; at < content.length;) {
    let [length, distance] = predict(at);
    if (agreed-- === 0) {
      [length, distance, agreed] = [corrections.varint(), corrections.varint(), nextCount()];
      const isMatch = distance > 0 && distance <= 8192 && length >= 3 && length <= 264;
      must(isMatch || (distance === 0 && length === 1), 'a correction is malformed');
    }
    if (distance === 0) {
      if (literals % 32 === 0) stored.push(0);
      stored[stored.length - 1 - (literals % 32)] = literals % 32;
      stored.push(item(content, at));
      literals++;
    } else {
      const extra = length >= 9 ? [length - 9] : [];
      stored.push(32 * Math.min(length - 2, 7) + ((distance - 1) >> 8), ...extra, distance - 1);
      literals = 0;
      if (writer) enter(at + length - 2);
      enter(at + length - 1);
    }
    at += length;
  }
  must(agreed === Infinity, 'a correction is left over');
  must(stored.length <= mostBytes, 'a chunk is too long');
  return Buffer.from(stored);
};
